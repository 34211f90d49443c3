package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"tokscope/app/host"
	"tokscope/internal/model/view"
)

// A piece of work is saved as two records, so that a choice does not copy the logs again.
// Their keys end in the work's id. docs/development.md describes the format.
const (
	sourcesPrefix, statePrefix = "sources/", "state/"
	// savedVersion changes when a reader of an earlier version would misread the saved work.
	savedVersion = 2
	// maxSavedBytes is the most text of one piece of work that is copied into the browser's storage.
	maxSavedBytes = 64 << 20
)

// savedSources is the text of the record whose blobs are the sources' texts.
type savedSources struct {
	Version int           `json:"version"`
	Sources []savedSource `json:"sources"`
	LeftOut []string      `json:"leftOut,omitempty"` // the names of those too large to keep
}

type savedSource struct {
	ID     string `json:"id,omitempty"`
	Name   string `json:"name"`
	Damage string `json:"damage,omitempty"`
	view.Reading
}

// savedState is the text of the other record.
type savedState struct {
	View    view.View `json:"view"`
	Hidden  []string  `json:"hidden,omitempty"`
	About   string    `json:"about,omitempty"`   // of the first log, to tell one paste from another
	Changed int64     `json:"changed,omitempty"` // Unix milliseconds
}

// savedWork is both records, read.
type savedWork struct {
	savedSources
	savedState
	blobs []host.Blob
}

var errDamagedWork = errors.New("the saved work is damaged, or is from a newer version of tokscope. Add your logs again")

func newWorkID() string { return strconv.FormatUint(rand.Uint64(), 36) }

func workKeys(id string) []string { return []string{sourcesPrefix + id, statePrefix + id} }

func jsonRecord[T savedSources | savedState | savedMachine](value T, blobs ...host.Blob) host.Record {
	text, _ := json.Marshal(value) // plain data with finite numbers
	return host.Record{Text: string(text), Blobs: blobs}
}

// sourcesRecord returns the record of as many sources as there is room for, and the names of the others.
func sourcesRecord(sources []*Source) (r host.Record, leftOut []string) {
	saved, room := savedSources{Version: savedVersion}, int64(maxSavedBytes)
	var blobs []host.Blob
	for _, src := range sources {
		if src.Size > room {
			saved.LeftOut = append(saved.LeftOut, src.Name)
			continue
		}
		room -= src.Size
		saved.Sources = append(saved.Sources, savedSource{src.id, src.Name, src.Damage, src.Reading})
		blobs = append(blobs, src.blob)
	}
	return jsonRecord(saved, blobs...), saved.LeftOut
}

func readWork(records map[string]host.Record, id string) (savedWork, error) {
	sources := records[sourcesPrefix+id]
	w := savedWork{blobs: sources.Blobs}
	err := errors.Join(
		json.Unmarshal([]byte(sources.Text), &w.savedSources),
		json.Unmarshal([]byte(records[statePrefix+id].Text), &w.savedState),
	)
	if err != nil || w.Version < 1 || w.Version > savedVersion || len(w.Sources) != len(w.blobs) {
		return w, errDamagedWork
	}
	return w, nil
}

// Version 1 kept one piece of work for all tabs: the same sources record, and the bare view.
const version1Sources, version1View = "sources", "view"

// migrateVersion1 returns the records that hold version 1's work under id, or nil if there is none.
func migrateVersion1(records map[string]host.Record, id string, now time.Time) map[string]host.Record {
	sources, ok := records[version1Sources]
	if !ok {
		return nil
	}
	state := savedState{Changed: now.UnixMilli()}
	if json.Unmarshal([]byte(records[version1View].Text), &state.View) != nil {
		state.View = view.View{} // the logs are still worth having
	}
	return map[string]host.Record{sourcesPrefix + id: sources, statePrefix + id: jsonRecord(state)}
}

// A Recent is a piece of saved work, as the start screen lists it.
type Recent struct {
	ID      string
	Title   string // the names of its logs
	About   string
	Changed time.Time
}

// recentWork lists the work that can be opened, latest first.
func recentWork(records map[string]host.Record) []Recent {
	var all []Recent
	for key := range records {
		id, ok := strings.CutPrefix(key, sourcesPrefix)
		if !ok {
			continue
		}
		w, err := readWork(records, id)
		if err != nil || len(w.Sources) == 0 {
			continue
		}
		names := make([]string, len(w.Sources))
		for i, src := range w.Sources {
			names[i] = src.Name
		}
		all = append(all, Recent{ID: id, Title: shortList(names, "more log"), About: w.About, Changed: time.UnixMilli(w.Changed)})
	}
	slices.SortFunc(all, func(a, b Recent) int { return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(a.ID, b.ID)) })
	return all
}

// emptyWork returns the ids of the work whose logs were too large to keep, or could not be written.
func emptyWork(records map[string]host.Record) (ids []string) {
	for key := range records {
		if id, ok := strings.CutPrefix(key, statePrefix); ok && len(records[sourcesPrefix+id].Blobs) == 0 {
			ids = append(ids, id)
		}
	}
	return ids
}
