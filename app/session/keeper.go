//go:build js

package session

import (
	"encoding/json"
	"fmt"

	"tokscope/app/browser"
	"tokscope/app/wire"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

const (
	// savedVersion changes when a reader of an earlier version would misread the saved work.
	savedVersion = 1
	// maxKept is the most text that is copied into the browser's storage.
	maxKept = 64 << 20

	sourcesKey, viewKey = "sources", "view"
)

// savedSources is the text of the record whose blobs are the sources' texts.
// The view has a record of its own, so that a choice does not copy the logs again.
type savedSources struct {
	Version int           `json:"version"`
	Sources []savedSource `json:"sources"`
	LeftOut []string      `json:"leftOut,omitempty"` // the names of those too large to keep
}

type savedSource struct {
	Name string `json:"name"`
	view.Reading
}

// A keeper holds the user's own work in the browser's storage.
type keeper struct {
	restoring, writing bool
	generation         int    // of the sources that are kept
	view               string // as it is kept
}

// load brings back the saved work. restored is given its view.
func (s *Session) load(restored func(*view.View)) {
	s.keeper.restoring = true
	s.await(func() func() {
		records, err := browser.Load(sourcesKey, viewKey)
		return func() {
			s.keeper.restoring = false
			if err != nil || records[0].Text == "" || s.origin != ownWork {
				return // blocked storage is reported once there is something to keep
			}
			var saved savedSources
			var v view.View
			if json.Unmarshal([]byte(records[0].Text), &saved) != nil || saved.Version != savedVersion ||
				len(saved.Sources) != len(records[0].Blobs) || json.Unmarshal([]byte(records[1].Text), &v) != nil {
				s.refuse("The saved work is damaged, or is from a newer version of tokscope. Add your logs again")
				return
			}
			for i, src := range saved.Sources {
				s.admit(wire.File{Name: src.Name, Reading: src.Reading}, records[0].Blobs[i])
			}
			if len(saved.LeftOut) > 0 {
				s.Unsaved = "Too large to keep, and so not brought back: " + human.List(saved.LeftOut) + "."
			}
			// Reading each source is a change, but not one that needs saving.
			s.keeper.generation, s.keeper.view = s.generation+len(s.Sources), records[1].Text
			if len(s.Sources) > 0 {
				restored(&v)
			}
		}
	})
}

// keep saves whatever has changed.
func (s *Session) keep() {
	k := &s.keeper
	if s.origin != ownWork || len(s.Sources) == 0 || k.writing {
		return
	}
	changed := map[string]browser.Record{}
	if k.generation != s.generation {
		changed[sourcesKey] = s.sourcesRecord()
	}
	if v, _ := json.Marshal(s.View); string(v) != k.view || len(changed) > 0 { // plain data with finite numbers
		changed[viewKey], k.view = browser.Record{Text: string(v)}, string(v)
	}
	if len(changed) == 0 {
		return
	}
	k.generation = s.generation
	s.write(func() error { return browser.Save(changed) })
}

func (s *Session) sourcesRecord() browser.Record {
	saved, room := savedSources{Version: savedVersion}, int64(maxKept)
	var blobs []browser.Blob
	for _, src := range s.Sources {
		if src.Size > room {
			saved.LeftOut = append(saved.LeftOut, src.Name)
			continue
		}
		room -= src.Size
		saved.Sources, blobs = append(saved.Sources, savedSource{src.Name, src.Reading}), append(blobs, src.blob)
	}
	if s.Unsaved = ""; len(saved.LeftOut) > 0 {
		s.Unsaved = fmt.Sprintf("Too large to keep in this browser, so a reload will not bring it back: %s.", human.List(saved.LeftOut))
	}
	text, _ := json.Marshal(saved) // plain data
	return browser.Record{Text: string(text), Blobs: blobs}
}

func (s *Session) erase() { s.write(browser.Erase) }

func (s *Session) write(do func() error) {
	s.keeper.writing = true
	s.await(func() func() {
		err := do()
		return func() {
			s.keeper.writing = false
			if err != nil && len(s.Sources) > 0 {
				s.Unsaved = "This browser's storage is full or blocked, so a reload will not bring this work back. " + sentence(err.Error())
			}
		}
	})
}
