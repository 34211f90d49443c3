// Package wire is what the page and the engine's worker say to each other.
//
// A request is the JavaScript object {id, json, blob, ports}, and {cancel: id} withdraws it. The worker
// answers each request once and in order, with {id, json, blobs}. Before that it may send
// {id, progress}, from 0 to 1. It sends {died: true} if its program ends.
package wire

import (
	"time"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// An Op is something that the worker can do.
type Op string

// The operations on sources. All but Ping and Remove come with a blob.
const (
	Ping      Op = "ping"
	Open      Op = "open"       // a file or a paste; answers Files and their blobs, and View for a saved app
	OpenLink  Op = "open-link"  // a link's fragment; answers as Open does
	OpenBlock Op = "open-block" // the one-file app's own bundle; answers as Open does
	Preview   Op = "preview"    // answers Overview and NeedsPatterns, from the start of the blob
	Add       Op = "add"        // answers Source and Held; each port brings one part after the first
	AddBatch  Op = "add-batch"  // Add for the files of Batch, which lie end to end in the blob; answers Batch and Held
	Grow      Op = "grow"       // Add for a followed file, whose blob is the last one with more at its end
	Remove    Op = "remove"     // answers Held

	ReadPart     Op = "read-part"     // reads part From of Count, and sends it through its port
	FindPatterns Op = "find-patterns" // answers with a blob of the patterns
	GivePatterns Op = "give-patterns" // takes that blob for the named source
)

// The questions about a view. Each answers in the Reply's member of its name.
const (
	Overview Op = "overview"
	Compare  Op = "compare"
	Explore  Op = "explore"
	Fields   Op = "fields"
	Patterns Op = "patterns"
	Records  Op = "records"
	Log      Op = "log"

	WholeLine Op = "whole-line" // the line that the view marks
)

// The ways to share a view. The first three answer in the Reply, and the others with a blob.
const (
	Disclosure Op = "disclosure"
	Exhibit    Op = "exhibit" // the chart or table whose key is Name
	Link       Op = "link"
	Report     Op = "report"
	AppFile    Op = "app-file" // comes with the one-file app
	AllRecords Op = "all-records"
)

// A Request asks for one Op, and sets the members that it needs.
type Request struct {
	Op          Op
	Name        string
	Reading     view.Reading
	View        view.View
	From, Count int
	Batch       []BatchedFile `json:",omitempty"`
	Silent      time.Duration `json:",omitempty"` // for Grow: how long the file has had no new bytes
	Ended       bool          `json:",omitempty"` // for Grow: no more will come
	Format      doc.Format
	Redaction   api.Redaction     `json:",omitzero"`  // for the ways to share
	Damage      map[string]string `json:",omitempty"` // by the name of a source, for a link or an app file
}

// A Reply answers a Request.
type Reply struct {
	Failure string        `json:",omitempty"`
	Mistake *filter.Error `json:",omitempty"` // set where the failure lies in a filter

	Files  []File       `json:",omitempty"`
	View   *view.View   `json:",omitempty"`
	Source *doc.Source  `json:",omitempty"`
	Batch  []doc.Source `json:",omitempty"`
	Held   *Held        `json:",omitempty"`

	Activity      *api.Activity `json:",omitempty"`
	NeedsPatterns bool          `json:",omitempty"`

	Overview   *doc.Document      `json:",omitempty"`
	Compare    *doc.Comparison    `json:",omitempty"`
	Explore    *doc.Exploration   `json:",omitempty"`
	Fields     []doc.FieldProfile `json:",omitempty"`
	Patterns   *doc.Table         `json:",omitempty"`
	Records    *api.Listing       `json:",omitempty"`
	Log        *api.LogWindow     `json:",omitempty"`
	WholeLine  *api.WholeLine     `json:",omitempty"`
	Disclosure *doc.Disclosure    `json:",omitempty"`
	Exhibit    *api.Exhibit       `json:",omitempty"`
	Link       *SharedLink        `json:",omitempty"`
}

// Held is what the sources have between them.
type Held struct {
	Names        []string // of their fields
	SensorOffset *float64 // the proposed one, where a sensor log lies beside an engine's
}

// A File is a log that is ready to be added.
type File struct {
	Name    string
	Reading view.Reading
	Damage  string // why only its start could be unpacked
}

// A BatchedFile is one of the logs of an AddBatch.
type BatchedFile struct {
	Name    string
	Reading view.Reading
	Size    int64
}

// A SharedLink is a link's fragment, or why there can be none.
type SharedLink struct {
	Fragment string
	Refusal  string
}
