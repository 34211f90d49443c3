package ingest

import (
	"cmp"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

// maxInstances is how many instances of one source get readers of their own. Further ones share a set.
const maxInstances = 256

// engineMarks is the bits of Line.Marks that stand for engines' formats.
const engineMarks = figureMark - 1

// A dispatcher gives each line of one source to the readers of the instance that printed it.
type dispatcher struct {
	builder  *record.Builder
	only     string // the format that the user chose, or ""
	meanings map[string]string

	instances []*instance // the first reads the lines that name none
	byName    map[string]*instance
	last      *instance

	marks       uint64 // of the engines that are awake
	marksRead   uint64 // of the lines read so far
	unknown     int
	timingLines record.LineSet
}

func newDispatcher(source string, opts Options) *dispatcher {
	b := record.NewBuilder(source)
	d := &dispatcher{builder: b, only: opts.Format, meanings: opts.Meanings, byName: map[string]*instance{}}
	for i, f := range engineFormats {
		if f.Name == d.only {
			d.marks |= 1 << i
		}
	}
	d.last = d.addInstance("")
	return d
}

func (d *dispatcher) addInstance(name string) *instance {
	in := newInstance(name, &format.Sink{Builder: d.builder, Meanings: d.meanings}, d.only)
	in.wake(d.marks)
	d.instances = append(d.instances, in)
	d.byName[name] = in
	return in
}

func (d *dispatcher) head(lines []text.Line) {
	for i := range lines {
		d.wake(lines[i].Marks)
	}
}

func (d *dispatcher) wake(marks uint64) {
	if marks&^d.marks&engineMarks == 0 {
		return
	}
	d.marks |= marks
	for _, in := range d.instances {
		in.wake(d.marks)
	}
}

// instanceOf returns the readers for a line, and makes its instance the builder's.
func (d *dispatcher) instanceOf(l *text.Line) *instance {
	if string(l.Instance) == d.builder.Instance {
		return d.last
	}
	in, known := d.byName[string(l.Instance)]
	switch {
	case known:
		d.builder.Instance = in.name
	case len(d.instances) <= maxInstances:
		in = d.addInstance(string(l.Instance))
		d.builder.Instance = in.name
	default:
		in = d.instances[0]
		d.builder.Instance = string(l.Instance)
	}
	d.last = in
	return in
}

func (d *dispatcher) line(l *text.Line) {
	b := d.builder
	b.At = l.Number
	if fresh := l.Marks &^ d.marksRead & engineMarks; fresh != 0 {
		d.marksRead |= fresh
		b.Use(l.Number)
		d.wake(fresh)
	}
	if hasFigurePhrase(l) {
		d.timingLines.Add(l.Number)
	}
	if l.Undecoded {
		b.Problem(l.Number, "Characters that are not UTF-8, as in a file saved in a Windows code page, were replaced by \uFFFD. Save it as UTF-8 to keep them.")
	}
	in := d.instanceOf(l)
	in.follow(l)
	var by *record.Traits
	if claimant := d.offer(in, l); claimant != nil {
		by = &claimant.traits
		if by.Tabular && isRule(l.Text) {
			b.UseAsContext(l.Number)
		}
		b.Use(l.Number)
	}
	in.observer.Observe(l, by)
}

// isRule reports whether a line of a table is drawn, and holds no cell.
func isRule(b []byte) bool {
	return !slices.ContainsFunc(b, func(c byte) bool { return scan.IsLetter(c) || scan.IsDigit(c) })
}

// offer returns the structured format that claims l, or nil.
func (d *dispatcher) offer(in *instance, l *text.Line) *slot {
	switch {
	case l.Piece != text.Whole:
		claimant := in.claimPiece(l)
		if claimant == nil && l.Piece == text.First {
			d.unknown++
			d.builder.Problem(l.Number, "A line longer than 16 MiB was skipped.")
		}
		return claimant
	case len(l.Text) == 0:
		in.headings.blank()
		in.blank(l)
		return nil
	}
	if claimant := in.claim(l); claimant != nil {
		in.headings.claimed()
		return claimant
	}
	if !in.headings.unclaimed(l) && !in.claimPlain(l) && !l.Redrawn {
		d.unknown++
	}
	return nil
}

func (d *dispatcher) finish() *record.Table {
	b := d.builder
	var claims []record.Claim
	var faults []record.Fault
	for _, in := range d.instances {
		b.At, b.Instance = 0, in.name
		claims = append(claims, in.close()...)
		for _, f := range in.observer.Faults() {
			f.Instance = in.name
			for _, line := range append(f.Evidence, f.Line) {
				b.Use(line)
			}
			faults = append(faults, f)
		}
	}
	slices.SortStableFunc(faults, func(a, b record.Fault) int { return cmp.Compare(a.Line, b.Line) })
	if d.only == "" {
		reportUnread(b, d.timingLines)
	}
	t := b.Finish()
	t.Unknown, t.Faults, t.Formats = d.unknown, faults, rankClaims(t, claims)
	return t
}

// rankClaims orders the formats that knew some line: those that yielded measurements first,
// then the engines, each by its number of lines.
func rankClaims(t *record.Table, counted []record.Claim) []record.Claim {
	var claims []record.Claim
	for _, c := range counted {
		if i := slices.IndexFunc(claims, func(other record.Claim) bool { return other.Format == c.Format }); i >= 0 {
			claims[i].Lines += c.Lines
		} else {
			claims = append(claims, c)
		}
	}
	rank := func(c record.Claim) int {
		switch {
		case t.Measures(c.Format):
			return 2
		case slices.ContainsFunc(engineFormats, func(f format.Format) bool { return f.Name == c.Format }):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(claims, func(a, b record.Claim) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.Lines, a.Lines))
	})
	return claims
}
