package ingest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// A Part is what one core has read of a source that is read in several parts.
//
// Its reader first reads the start of the source, for headers and units, and then the lines just before its own range.
// The last of those are also the last that the part before it read. Only if the two made the same records of them are
// the parts joined; if not, the first part's reader goes on through the source alone. So no result depends on the parts.
type Part struct {
	table *record.Table
	partHead
}

type partHead struct {
	Index []text.Mark
	// In its own numbering, the part shares the lines up to Shared with the start of the source, and has those after Before up to Last.
	Shared, Before, Last int
	Opening, Closing     record.Digest // of the lines before its range, and of the last in it
	Claims               []record.Claim
	Unknown              int
}

// errTied is the failure of a part whose lines do not stand alone.
var errTied = errors.New("its lines depend on those of another part")

// A plan says where a part's stretches end, as offsets in the source.
type plan struct {
	head, warmUp, opening, start, closing, end int64
}

// planPart returns the plan for part k of n.
func (r *reader) planPart(blob text.Blob, k, n int) (plan, error) {
	lead := int64(cmp.Or(r.opts.HeadSize, text.HeadSize))
	compared := lead / 8
	shared := blob.Size() - r.opts.HeadStart
	start, end := int64(0), r.opts.HeadStart+shared*int64(k+1)/int64(n)
	if k > 0 {
		start = r.opts.HeadStart + shared*int64(k)/int64(n)
	}
	p := plan{lead, start - lead, start - compared, start, end - compared, end}
	if end-start < 4*lead {
		return p, errTied
	}
	for _, offset := range []*int64{&p.head, &p.warmUp, &p.opening, &p.start, &p.closing, &p.end} {
		if *offset > 0 && *offset < blob.Size() {
			var ok bool
			if *offset, ok = r.scanner.BreakBefore(blob, *offset); !ok {
				return p, errTied
			}
		}
	}
	return p, nil
}

// readTo reads on to an offset. It fails as soon as the source shows that it cannot be read in parts.
func (r *reader) readTo(ctx context.Context, blob text.Blob, offset int64) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	opts := r.scanOptions()
	opts.Cores = 1
	opts.Progress = func(done int64) {
		if r.opts.Progress != nil {
			r.opts.Progress(done)
		}
		if !r.dispatcher.standsAlone() {
			stop(errTied)
		}
	}
	if err := r.scanner.ScanTo(ctx, blob, offset, opts, r.dispatcher.line); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// standsAlone reports whether the lines so far are nearly all those of general formats with a structure.
func (d *dispatcher) standsAlone() bool {
	const structuredShare = 0.9
	structured, others := 0, d.unknown
	for _, in := range d.instances {
		for _, s := range in.general {
			structured += s.claimed
		}
		for _, s := range in.fallback {
			others += s.claimed
		}
		if slices.ContainsFunc(in.engines, func(s *slot) bool { return s != nil && s.claimed > 0 }) {
			return false
		}
	}
	return float64(structured) >= structuredShare*float64(structured+others)
}

// ReadPart reads part k of n of a source, for Options.Parts. Part 0 is Read's own. It fails if the source cannot be read in parts.
func ReadPart(ctx context.Context, name string, blob text.Blob, opts Options, k, n int) (*Part, error) {
	r, err := newReader(name, opts)
	if err != nil {
		return nil, err
	}
	p, err := r.readHead(ctx, blob, k, n)
	if err != nil {
		return nil, err
	}
	part := &Part{partHead: partHead{Shared: r.scanner.Lines()}}
	awake := r.dispatcher.marks
	r.scanner.SkipTo(p.warmUp)
	if err := r.readTo(ctx, blob, p.opening); err != nil {
		return nil, err
	}
	opening := r.dispatcher.builder.Mark()
	if err := r.readTo(ctx, blob, p.start); err != nil {
		return nil, err
	}
	start := r.dispatcher.beginRange()
	part.Before = r.scanner.Lines()
	whole, err := r.readRange(ctx, blob, p, start, part, awake)
	if err != nil {
		return nil, err
	}
	part.Opening = whole.Between(opening, start).Digest(part.Before)
	return part, nil
}

func (r *reader) readHead(ctx context.Context, blob text.Blob, k, n int) (plan, error) {
	if err := r.scanner.Learn(blob, r.scanOptions()); err != nil {
		return plan{}, err
	}
	if !r.scanner.IsPlain() {
		return plan{}, errTied
	}
	p, err := r.planPart(blob, k, n)
	if err != nil {
		return p, err
	}
	return p, r.readTo(ctx, blob, p.head)
}

// beginRange forgets what was counted in the lines so far, which another part counts.
func (d *dispatcher) beginRange() record.Mark {
	d.unknown = 0
	for _, in := range d.instances {
		for _, s := range slices.Concat(in.general, in.fallback) {
			s.claimed = 0
		}
	}
	return d.builder.BeginRange()
}

// readRange reads to the end of a part and fills it in. It returns the table of all that was read, and leaves r able to go on.
// awake is the marks of the engines that every part has met.
func (r *reader) readRange(ctx context.Context, blob text.Blob, p plan, start record.Mark, part *Part, awake uint64) (*record.Table, error) {
	b := r.dispatcher.builder
	if err := r.readTo(ctx, blob, p.closing); err != nil {
		return nil, err
	}
	closing, closingLine := b.Mark(), r.scanner.Lines()
	if err := r.readTo(ctx, blob, p.end); err != nil {
		return nil, err
	}
	end, problems := b.Mark(), b.Problems()
	part.Last, part.Index = r.scanner.Lines(), r.scanner.Index(p.start)
	whole := r.fork().dispatcher.finish()
	if b.ReachedBack() || r.dispatcher.marks != awake || len(whole.Setups)+len(whole.Faults) > 0 || !slices.Equal(whole.Problems, problems) {
		return nil, errTied
	}
	part.Claims, part.Unknown = whole.Formats, whole.Unknown
	if p.end == blob.Size() {
		part.table = whole.Between(start)
		return whole, nil
	}
	// What is still open is the next part's to add, which knows only of the last lines.
	if open := record.All(whole.Between(end)); open.Where(func(r record.Row) bool { return r.Line() <= closingLine }).Len() > 0 {
		return nil, errTied
	}
	part.table, part.Closing = whole.Between(start, end), whole.Between(closing, end).Digest(part.Last)
	return whole, nil
}

// Encode writes p for another worker of the same build.
func (p *Part) Encode(to io.Writer) error {
	w := bufio.NewWriterSize(to, 256<<10)
	if err := p.table.WriteRange(w); err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(w).Encode(p.partHead), w.Flush())
}

// Decode undoes Encode. p goes on using b.
func (p *Part) Decode(b []byte) (err error) {
	if p.table, b, err = record.ReadRange(b); err != nil {
		return err
	}
	return json.Unmarshal(b, &p.partHead)
}
