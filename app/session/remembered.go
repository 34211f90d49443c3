package session

import (
	"encoding/json"
	"slices"

	"tokscope/app/host"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// machineInputs describe the user's machine and not a log, so they are remembered for the next log that lacks them.
var machineInputs = []view.Input{hardware.DeviceInput, hardware.MemoryInput}

// machineKey is that of the record that holds them.
const machineKey = "machine"

type savedMachine map[view.Input]string

// machine is the session's part in remembering them.
type machine struct {
	values savedMachine
	given  view.Input // by the user, and not yet known to be usable
}

func readMachine(records map[string]host.Record) savedMachine {
	values := savedMachine{}
	if json.Unmarshal([]byte(records[machineKey].Text), &values) != nil || values == nil {
		return savedMachine{}
	}
	return values
}

// noteMachineInput is told of each value that the user gives an input. Emptying one forgets it.
func (s *Session) noteMachineInput(input view.Input, value string) {
	switch {
	case !slices.Contains(machineInputs, input):
	case value == "":
		s.rememberMachine(input, "")
	default:
		s.machine.given = input
	}
}

func (s *Session) rememberMachine(input view.Input, value string) {
	if s.origin.shared() {
		return // it is about someone else's machine
	}
	s.machine.values[input] = value
	s.write(map[string]host.Record{machineKey: jsonRecord(s.machine.values)}, nil)
}

// useMachine remembers what the user has given once an Overview could use it, and fills in what an Overview asks for.
func (s *Session) useMachine(d *doc.Document) {
	for _, c := range controlsOf(d) {
		value, remembered := s.View.Inputs[c.Input], s.machine.values[c.Input]
		switch {
		case c.Input == s.machine.given && c.Mistake == "":
			s.machine.given = ""
			s.rememberMachine(c.Input, value)
		case c.Value == "" && value == "" && remembered != "" && !s.origin.shared():
			s.View.Set(c.Input, remembered)
			s.noteChoices(s.sourceIDs())
			s.replaceEntry()
			s.report("The log does not say, so “" + c.Label + "” is " + remembered + ", as you last chose.")
		}
	}
}

func controlsOf(d *doc.Document) (all []doc.Control) {
	if d.Answer != nil {
		all = slices.Clone(d.Answer.Controls)
	}
	for _, section := range d.Sections {
		all = append(all, section.Controls...)
	}
	return all
}
