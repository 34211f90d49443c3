package session

import (
	"cmp"
	"maps"
	"slices"

	"tokscope/app/host"
	"tokscope/app/wire"
	"tokscope/internal/model/human"
)

// MaxRecent is how many pieces of work are kept. Older ones are erased, unless a tab has them open.
const MaxRecent = 20

// storage is the state of the session's dealings with the Store.
type storage struct {
	jobs           []func() (then func()) // run one at a time, in order; the first is running
	restoring      bool                   // nothing else starts until the saved work is back
	sourcesChanged bool                   // since they were saved
	savedState     string                 // the state record as it was last saved, less its time
}

// withStore queues a job that waits for the Store.
func (s *Session) withStore(job func() (then func())) {
	s.storage.jobs = append(s.storage.jobs, job)
	if len(s.storage.jobs) == 1 {
		s.runStoreJob()
	}
}

func (s *Session) runStoreJob() {
	job := s.storage.jobs[0]
	s.await(func() func() {
		then := job()
		return func() {
			then()
			s.storage.jobs = s.storage.jobs[1:]
			if len(s.storage.jobs) > 0 {
				s.runStoreJob()
			}
		}
	})
}

// stored is what the Store holds.
type stored struct {
	records  map[string]host.Record
	locked   []string // the work that other tabs have open
	migrated string   // the id that version 1's work has just been given
}

// load reads the Store, brings it up to date, and lists the recent work. The work with the id
// wanted is not erased as old. loaded may be nil.
func (s *Session) load(wanted string, loaded func(stored)) {
	store, now := s.host.Store, s.host.Loop.Now()
	s.withStore(func() func() {
		records, _ := store.Load() // blocked storage is reported once there is something to save
		found := stored{records: records, locked: store.Locked()}
		var remove []string
		id := newWorkID()
		put := migrateVersion1(records, id, now)
		if put != nil {
			maps.Copy(records, put)
			found.migrated = id
			remove = []string{version1Sources, version1View}
		}
		recent := recentWork(records)
		kept := min(len(recent), MaxRecent)
		unwanted := emptyWork(records)
		for _, old := range recent[kept:] {
			unwanted = append(unwanted, old.ID)
		}
		for _, id := range unwanted {
			if id != wanted && !slices.Contains(found.locked, id) {
				remove = append(remove, workKeys(id)...)
			}
		}
		if len(remove) > 0 {
			_ = store.Write(put, remove) // if it fails nothing has changed, and the next load tries again
		}
		return func() {
			s.Recent = recent[:kept]
			maps.Copy(s.machine.values, readMachine(records))
			if loaded != nil {
				loaded(found)
			}
		}
	})
}

func (s *Session) listRecent() { s.load(s.origin.work, nil) }

// openSaved opens the work with that id, or stays on the start screen if there is no such work.
// A tab that has no work of its own gets version 1's, on the first visit after an upgrade.
func (s *Session) openSaved(id string, e entry) {
	s.storage.restoring = true
	step := s.history.step
	s.load(id, func(found stored) {
		if s.history.step != step || !s.storage.restoring {
			return // the user has gone elsewhere
		}
		s.storage.restoring = false
		id := cmp.Or(id, found.migrated)
		if _, exists := found.records[sourcesPrefix+id]; !exists {
			return
		}
		w, err := readWork(found.records, id)
		if err != nil {
			s.refuse(sentence(err.Error()))
			return
		}
		s.admitSaved(w)
		if slices.Contains(found.locked, id) {
			s.setOrigin(origin{work: newWorkID()}) // each tab changes a copy of its own
		} else {
			s.setOrigin(origin{work: id})
			s.storage.sourcesChanged = false
		}
		s.resume(e, w.View)
	})
}

func (s *Session) admitSaved(w savedWork) {
	files := make([]wire.File, len(w.Sources))
	for i, src := range w.Sources {
		files[i] = wire.File{Name: src.Name, Reading: src.Reading, Damage: src.Damage}
	}
	s.admitAll(files, w.blobs)
	for i, src := range s.Sources {
		src.restored = true
		src.id = cmp.Or(w.Sources[i].ID, src.id)
	}
	s.hidden = w.Hidden
	if len(w.LeftOut) > 0 {
		s.Unsaved = "Too large to keep, and so not brought back: " + human.List(w.LeftOut) + "."
	}
}

// OpenRecent opens a piece of saved work from the start screen.
func (s *Session) OpenRecent(id string) {
	if len(s.Sources) > 0 || s.storage.restoring {
		return
	}
	s.act()
	s.undos = nil
	s.setOrigin(origin{})
	s.pushEntry()
	s.openSaved(id, entry{})
}

// EraseRecent erases a piece of saved work from the start screen.
func (s *Session) EraseRecent(r Recent) {
	s.act()
	s.load(r.ID, func(found stored) {
		erased := map[string]host.Record{}
		for _, key := range workKeys(r.ID) {
			erased[key] = found.records[key]
		}
		s.undos = append(s.undos, undo{"Removed " + r.Title + ".", func() {
			s.write(erased, nil)
			s.listRecent()
		}})
		s.eraseWork(r.ID)
		s.listRecent()
	})
}

// saveWork saves whatever has changed of the user's own work.
func (s *Session) saveWork() {
	id := s.origin.work
	if id == "" || len(s.Sources) == 0 {
		return
	}
	state := savedState{View: s.View, Hidden: s.hidden}
	if info := s.Sources[0].Info; info != nil {
		state.About = info.About
	}
	text := jsonRecord(state).Text
	if text == s.storage.savedState && !s.storage.sourcesChanged {
		return
	}
	state.Changed = s.host.Loop.Now().UnixMilli()
	put := map[string]host.Record{statePrefix + id: jsonRecord(state)}
	if s.storage.sourcesChanged {
		record, leftOut := sourcesRecord(s.Sources)
		put[sourcesPrefix+id] = record
		s.Unsaved = ""
		if len(leftOut) > 0 {
			s.Unsaved = "Too large to keep in this browser, so a reload will not bring it back: " + human.List(leftOut) + "."
		}
	}
	s.storage.savedState, s.storage.sourcesChanged = text, false
	s.write(put, nil)
}

func (s *Session) eraseWork(id string) { s.write(nil, workKeys(id)) }

func (s *Session) write(put map[string]host.Record, remove []string) {
	store := s.host.Store
	s.withStore(func() func() {
		err := store.Write(put, remove)
		return func() {
			if err != nil && len(s.Sources) > 0 {
				s.Unsaved = "This browser's storage is full or blocked, so a reload will not bring this work back. " + sentence(err.Error())
			}
		}
	})
}
