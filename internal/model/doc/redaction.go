package doc

// A Disclosure shows what a share will hold, before it leaves.
type Disclosure struct {
	Replaced []Replaced
	// FreeText is what remains of the text that people chose, each cut into parts as a SharedLine is.
	FreeText     [][]string
	MoreFreeText int // how many further texts there are
	Logs         []SharedLog
	// Warnings say where the receiver will see something other than the sender does.
	Warnings []string
}

// A Replaced says how many values of one kind a redaction hid.
type Replaced struct {
	Kind  string // "IP addresses"
	Count int    // distinct values
}

// A SharedLog is the text of one log in a share.
type SharedLog struct {
	Name        string
	Kept, Total int          // lines that are not empty, and all lines
	Lines       []SharedLine // the first of those that are kept
}

// A SharedLine is a line, cut so that the parts at odd places are stand-ins.
type SharedLine struct {
	Number int
	Parts  []string
	Cut    bool `json:",omitempty"` // the line goes on, and is shared whole
}
