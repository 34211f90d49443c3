package engine

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"tokscope/internal/analysis/activity"
	"tokscope/internal/api"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/parse/ingest"
)

// A Growth is the state of a file that is being followed.
type Growth struct {
	// Blob is all its bytes so far. Those that an earlier Growth had are unchanged, and the last line may be half written.
	Blob    text.Blob
	Reading view.Reading
	Silent  time.Duration // since its last new byte
	Ended   bool          // no more will come
}

// Grow brings the named source up to date, and reads only what is new. The first call takes the place of any
// source of that name. Once the file has ended, the source is as Add would have made it.
func (e *Engine) Grow(ctx context.Context, name string, g Growth, progress func(done int64)) (doc.Source, error) {
	s := &source{reading: g.Reading}
	if i := e.index(name); i >= 0 && reflect.DeepEqual(e.sources[i].reading, g.Reading) {
		before := e.sources[i]
		s.stream, before.stream = before.stream, nil // after a failure, the next call begins afresh
	}
	log, err := s.grow(ctx, name, g, e.Spool, progress)
	if err != nil {
		return doc.Source{}, fmt.Errorf("%s: %w", name, err)
	}
	s.now, s.busy = activity.Now(log.Table)
	return e.put(s, log), nil
}

func (s *source) grow(ctx context.Context, name string, g Growth, spool func() (text.Spool, error), progress func(int64)) (ingest.Log, error) {
	if s.stream == nil {
		var err error
		if s.stream, err = ingest.NewStream(name, spool, readingOptions(g.Reading, nil)); err != nil {
			return ingest.Log{}, err
		}
	}
	stream := s.stream
	stream.Report(progress)
	if g.Ended {
		s.stream, s.fingerprint = nil, fingerprintOf(g.Blob)
		return stream.Close(ctx, g.Blob)
	}
	log, err := stream.Snapshot(ctx, g.Blob)
	if err == nil {
		log.Table.SilentS = g.Silent.Seconds()
	}
	return log, err
}

// Activity says what the engine behind the named source is doing, if that is being followed.
func (e *Engine) Activity(name string) api.Activity {
	i := e.index(name)
	if i < 0 {
		return api.Activity{}
	}
	s := e.sources[i]
	a := api.Activity{Now: s.now, Busy: s.busy}
	if n := len(s.table.Setups); n > 0 {
		a.LastStart = s.table.Setups[n-1].Line
	}
	return a
}
