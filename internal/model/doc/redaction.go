package doc

// A Replaced says how many values of one kind a redaction hid.
type Replaced struct {
	Kind     string // "IP addresses"
	Count    int    // distinct values
	Examples []string
}
