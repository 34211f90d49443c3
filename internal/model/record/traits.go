package record

// Traits are what later stages need to know about a format. They ask these, and never test its name.
type Traits struct {
	// Engine is the engine that prints the format, as in Setup.Engine, or "" for a format of no one engine.
	Engine string
	Class  Class
	// Conversation says whether, and where, the format prints prompts and replies.
	Conversation Conversation
	// Repeats is how many runs usually lie behind a benchmark's mean, where it does not say; else 0.
	Repeats int
	// Tabular says that the records are the rows of a table whose columns the user named.
	Tabular bool
}

// A Class says what kind of program prints a format.
type Class uint8

// The classes.
const (
	General   Class = iota // any program: JSON, tables, key=value, labels and plain text
	Server                 // its requests are traffic, which nobody planned
	Benchmark              // its runs are planned, load tests included
	ClientApp              // a command or an API's reply, with the figures of its own requests
	Sensor                 // a meter of the hardware
)

// A Conversation says where a format prints prompts and replies.
type Conversation uint8

// The places.
const (
	NoConversation Conversation = iota
	Labelled                    // only under a key or a label, such as "prompt"
	Transcript                  // as free text between its figures, as a chat in a terminal does
)

// Declare gives the traits of a format whose records may be added.
func (b *Builder) Declare(format string, traits Traits) { b.t.traits[format] = traits }

// Traits returns those that were declared for a format.
func (b *Builder) Traits(format string) Traits { return b.t.traits[format] }

// Traits returns those of the named format.
func (t *Table) Traits(format string) Traits { return t.traits[format] }

// Traits returns those of the format that read r.
func (r Row) Traits() Traits { return r.t.traits[r.Format()] }
