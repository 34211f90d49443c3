// Package host is what a session needs from the outside world. Package browser implements it for
// the page, and the session's tests implement it in memory.
//
// A method that is said to wait must be called from the wait function of Loop.Go.
package host

import (
	"time"

	"tokscope/app/wire"
)

// A Host is all of it.
type Host struct {
	Loop    Loop
	Workers Workers
	Store   Store
	History History
	Files   Files
}

// A Blob is bytes that are held outside the program's memory.
type Blob interface{ Size() int64 }

// An Input is something pasted, dropped or chosen. A paste has no name.
type Input struct {
	Name string
	Blob Blob
	Tail Tail // nil unless it is a file that can be followed
}

// A Loop runs functions on the UI goroutine, and draws the page after each.
type Loop interface {
	// Go runs wait on another goroutine, and then the function that it returns on the UI goroutine.
	Go(wait func() (then func()))
	After(delay time.Duration, f func())
	Now() time.Time
}

// Workers starts engines.
type Workers interface {
	Start(Listener) Worker
	// Cores returns how many workers can run at once.
	Cores() int
	// Channel returns the two ends of a channel between workers.
	Channel() (Port, Port)
}

// A Port is one end of a channel. It can be sent to one worker, and only the host knows its type.
type Port any

// A Worker is an engine on its own thread. It answers its requests in order.
type Worker interface {
	// Send asks for r. The blob may be nil.
	Send(id int, r wire.Request, blob Blob, ports []Port)
	// Cancel asks the worker to stop a request, which is still answered.
	Cancel(id int)
	// Terminate ends the worker. Its Listener hears nothing more.
	Terminate()
}

// A Listener hears from one worker, on the UI goroutine.
type Listener interface {
	Progress(id int, share float64)
	Reply(id int, reply wire.Reply, blobs []Blob)
	Died()
}

// A Record is a value in the Store.
type Record struct {
	Text  string
	Blobs []Blob
}

// A Store is storage that outlasts the page, and that all its tabs share.
type Store interface {
	// Load waits for every record, by key.
	Load() (map[string]Record, error)
	// Write waits until all of the changes are made, or none is.
	Write(put map[string]Record, remove []string) error
	// Lock tells other tabs that this one has the named work open, in place of any other. "" names none.
	Lock(work string)
	// Locked waits for the names of the work that other tabs have open.
	Locked() []string
}

// A History is the tab's address and its Back and Forward entries.
type History interface {
	// Current returns the text kept with the current entry, and the address's fragment with its "#".
	Current() (state, fragment string)
	Push(state, fragment string)
	Replace(state, fragment string)
	// ScrollPosition returns how far the page is scrolled, in pixels.
	ScrollPosition() float64
	// LastWork returns what SetLastWork was last given in this tab, on this visit or an earlier one.
	LastWork() string
	SetLastWork(work string)
}

// Files makes blobs, and hands them to the user.
type Files interface {
	NewBlob(data []byte) Blob
	Join([]Blob) Blob
	Download(name string, b Blob)
	// Copy must be called during the user's click, when the text need not exist yet. The function
	// that it returns waits until the text is on the clipboard.
	Copy() func(text Blob) error
	// PNG waits for a picture of svg.
	PNG(svg string) (Blob, error)
	// AppFile waits for the one-file app, with no logs in it.
	AppFile() (Blob, error)
	// PickTail must be called during the user's click. The function that it returns waits until
	// the user has chosen a file to follow, and returns nil if they chose none.
	PickTail() func() (Tail, error)
	// Embedded returns the bundle inside the page, where the page is a saved app file, or else nil.
	Embedded() Blob
}

// A Tail reads a file as it grows.
type Tail interface {
	Name() string
	// Next waits until the file has changed, or has been silent for some seconds, or Close is
	// called. The first call does not wait for a change.
	Next() Growth
	Close()
}

// A Growth is the state of a followed file.
type Growth struct {
	// Text is all that has been read. It only ever grows: what follows a restart is added to it.
	Text      Blob
	Restarted bool   // the file was rotated or truncated, and is now read from its start
	Trouble   string // why it cannot be read at present
}
