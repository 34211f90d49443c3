package engine

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"tokscope/internal/analysis/activity"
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
		if s.stream, err = ingest.NewStream(name, spool, ingest.Options{Format: g.Reading.Format, Meanings: g.Reading.Meanings}); err != nil {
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

// Now returns a line on what the engines whose logs are being followed are doing, or "".
func (e *Engine) Now() string {
	var parts []string
	for _, s := range e.sources {
		if s.now != "" {
			parts = append(parts, s.now)
		}
	}
	return strings.Join(parts, " · ")
}

// IsBusy reports whether some engine whose log is being followed has work open, so that its silence may be a stall.
func (e *Engine) IsBusy() bool {
	return slices.ContainsFunc(e.sources, func(s *source) bool { return s.busy })
}

// Starts returns the line of each start of an engine in the named source.
func (e *Engine) Starts(name string) []int {
	var lines []int
	if i := e.index(name); i >= 0 {
		for _, setup := range e.sources[i].table.Setups {
			lines = append(lines, setup.Line)
		}
	}
	return lines
}
