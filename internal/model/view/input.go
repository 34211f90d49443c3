package view

import "maps"

// An Input names a value that the user gives an analysis, through a control or a flag.
// The analysis that reads it declares it. Links store these names.
type Input string

// Set gives an input a value, or takes its value away for "". Copies of v keep their own.
func (v *View) Set(input Input, value string) {
	inputs := map[Input]string{}
	maps.Copy(inputs, v.Inputs)
	inputs[input] = value
	if value == "" {
		delete(inputs, input)
	}
	v.Inputs = inputs
}
