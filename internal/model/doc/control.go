package doc

import "tokscope/internal/model/view"

// A Control shows one of the view's inputs. The page lets the user change it; reports print its value.
type Control struct {
	Input view.Input
	Label string
	Value string // what was used, whether the user or a proposal chose it
	Hint  string // an example, shown while it is empty
	// Choices are the values on offer. Unless Typed is set, no other can be given.
	Choices []Choice `json:",omitempty"`
	Typed   bool     `json:",omitempty"`
	Mistake string   `json:",omitempty"` // why the user's value was not used
}

// An Assignment gives one of the view's inputs a value.
type Assignment struct {
	Input view.Input
	Value string
}
