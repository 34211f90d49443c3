package ingest

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

const (
	mostParts = 8
	// smallestPart is the size below which a part is not worth reading the start of the source again.
	smallestPart = 4 << 20
	// fewestCompared is how many records two parts must have made alike.
	fewestCompared = 5
)

// A PartFunc waits for a part that is being read elsewhere. It returns nil if that failed.
type PartFunc func() *Part

// readOnCores starts to read the later parts of a large source, one on each further core.
func readOnCores(ctx context.Context, name string, blob text.Blob, opts Options) (parts []PartFunc, stop func()) {
	n := min(runtime.GOMAXPROCS(0), mostParts, int(blob.Size()/smallestPart))
	if n < 2 {
		return nil, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	opts.Progress = nil
	var running sync.WaitGroup
	for k := 1; k < n; k++ {
		read := make(chan *Part, 1)
		running.Go(func() {
			part, _ := ReadPart(ctx, name, blob, opts, k, n) // whatever it met, reading on alone will meet too
			read <- part
		})
		parts = append(parts, func() *Part { return <-read })
	}
	return parts, func() {
		cancel()
		running.Wait()
	}
}

// readInParts reads the first part and joins the later ones to it. If it fails, r can go on alone.
func (r *reader) readInParts(ctx context.Context, blob text.Blob, later []PartFunc) (Log, error) {
	n := len(later) + 1
	if progress := r.opts.Progress; progress != nil {
		own := r.opts.HeadStart + (blob.Size()-r.opts.HeadStart)/int64(n)
		r.opts.Progress = func(done int64) { progress(int64(float64(blob.Size()) * min(float64(done)/float64(own), 1))) }
		defer func() { r.opts.Progress = progress }()
	}
	p, err := r.readHead(ctx, blob, 0, n)
	if err != nil {
		return Log{}, err
	}
	parts := []*Part{{}}
	if _, err := r.readRange(ctx, blob, p, record.Mark{}, parts[0], r.dispatcher.marks); err != nil {
		return Log{}, err
	}
	for _, wait := range later {
		part := wait()
		if part == nil || !part.follows(parts) {
			return Log{}, errTied
		}
		parts = append(parts, part)
	}
	return r.join(blob, parts)
}

// follows reports whether p has read on as the parts before it would have.
func (p *Part) follows(earlier []*Part) bool {
	closing := earlier[len(earlier)-1].Closing
	if p.Opening.Records != closing.Records || p.Opening.Sum != closing.Sum || closing.Records < fewestCompared {
		return false
	}
	// A name that is rare, and not in the start of the source, may have been understood in two ways.
	understood := map[string]record.Meaning{}
	for _, m := range p.table.Meanings {
		understood[m.Name] = m
	}
	for _, other := range earlier {
		for _, m := range other.table.Meanings {
			if own, ok := understood[m.Name]; ok && (own.Field != m.Field || own.Unit != m.Unit) {
				return false
			}
		}
	}
	return true
}

func (r *reader) join(blob text.Blob, parts []*Part) (Log, error) {
	first := parts[0]
	lines, unknown, index, claims := first.Last, first.Unknown, first.Index, first.Claims
	ranges := []record.Range{{Table: first.table, Closing: first.Closing}}
	timeShift := 0.0
	for k, p := range parts[1:] {
		timeShift += parts[k].Closing.TimeS - p.Opening.TimeS
		shift := lines - p.Before
		ranges = append(ranges, record.Range{Table: p.table, SharedLines: p.Shared, LineShift: shift, TimeShift: timeShift, Opening: p.Opening, Closing: p.Closing})
		for _, m := range p.Index {
			index = append(index, text.Mark{Line: m.Line + shift, Offset: m.Offset})
		}
		lines, unknown, claims = p.Last+shift, unknown+p.Unknown, slices.Concat(claims, p.Claims)
	}
	t, ok := record.Join(ranges)
	if !ok {
		return Log{}, errTied
	}
	t.Unknown, t.Formats = unknown, rankClaims(t, claims)
	return logOf(r.scanner.Source(blob, index, lines), t), nil
}
