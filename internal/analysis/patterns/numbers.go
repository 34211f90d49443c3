package patterns

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// mostNumbers is how many of a line's numbers become fields.
const mostNumbers = 32

// Numbers returns a record for each line of a template, with the line's numbers as fields named
// after the words beside them: "step 120 loss 0.43" gives step and loss, and "took 5 ms" took_ms.
// Each has the time and level that table, the source's records, has for its line.
func (s *Set) Numbers(ctx context.Context, src *text.Source, table *record.Table, template string) (*record.Table, error) {
	want := s.Index(template)
	if want < 0 {
		return nil, fmt.Errorf("%s has no lines of the pattern %q", table.Source, template)
	}
	e := newExtractor(table, template)
	err := src.Scan(ctx, text.Options{}, func(l *text.Line) {
		if s.Of(l.Number) == want && !l.Redrawn && l.Piece == text.Whole {
			e.line(l)
		}
	})
	if err != nil {
		return nil, err
	}
	t := e.builder.Finish()
	t.Lines, t.LineText = table.Lines, table.LineText
	return t, nil
}

// An extractor turns the lines of one template into records.
type extractor struct {
	builder *record.Builder
	words   map[string]bool // the template's; only these can name a field
	names   map[string]record.Name
	rows    record.Rows
	next    int // the first of rows that is not before the line at hand

	name []byte
	used []record.Name // in the line at hand
}

func newExtractor(table *record.Table, template string) *extractor {
	e := &extractor{builder: record.NewBuilder(table.Source), words: map[string]bool{}, names: map[string]record.Name{}, rows: record.All(table)}
	b := []byte(strings.ReplaceAll(template, Wildcard, " "))
	for from, to, seen, _ := nextWord(b, 0); seen != 0; from, to, seen, _ = nextWord(b, to) {
		e.words[string(b[from:to])] = true
	}
	return e
}

func (e *extractor) line(l *text.Line) {
	d := e.builder.Draft("text", record.Other, l.Number)
	e.inherit(d)
	b, _ := messageOf(l)
	e.used = e.used[:0]
	var before []byte // the last word, if it is the template's
	for at := 0; len(e.used) < mostNumbers; {
		from, to, seen, _ := nextWord(b, at)
		if seen == 0 {
			break
		}
		if n, ok := readNumber(b, from, to); ok {
			at = e.put(d, b, before, n)
			before = nil
			continue
		}
		at, before = to, nil
		if e.words[string(b[from:to])] {
			before = b[from:to]
		}
	}
	e.builder.Add(d)
}

// inherit gives d the time and level of the record on its line, or the time of the last before it.
func (e *extractor) inherit(d *record.Draft) {
	for e.next < e.rows.Len() && e.rows.At(e.next).Line() <= d.Line {
		e.next++
	}
	if e.next == 0 {
		return
	}
	r := e.rows.At(e.next - 1)
	for _, f := range [...]record.Field{record.TimeS, record.Time} {
		if v, ok := r.Num(f); ok {
			d.Set(f, v)
		}
	}
	if r.Line() == d.Line {
		d.SetText(record.Level, r.Text(record.Level))
	}
}

// put stores a number under the best name for it, and returns where the words that it used end.
func (e *extractor) put(d *record.Draft, b, before []byte, n number) int {
	from, to, _, _ := nextWord(b, n.end)
	after := b[from:to]
	if from != n.end+1 || b[n.end] != ' ' || !e.words[string(after)] && !isUnit(after) {
		after = nil
	}
	if len(n.unit) == 0 && (isUnit(after) || bytes.IndexByte(after, '/') > 0) {
		n.unit, n.end, after = after, to, nil
	}
	if before == nil || isFiller(before) {
		if after != nil && !isFiller(after) {
			before = after
		} else if before == nil && len(n.unit) == 0 {
			before = []byte("value")
		}
	}
	e.name = append(e.name[:0], before...)
	if !e.words[string(n.unit)] {
		n = n.inBaseUnit() // the unit may change from line to line
	}
	if len(n.unit) > 0 {
		e.name = append(append(e.name, '_'), n.unit...)
	}
	d.PutNum(e.field(), n.value)
	if n.hasTotal {
		e.name = append(e.name, "_total"...)
		d.PutNum(e.field(), n.total)
	}
	return n.end
}

// field returns the field for e.name, numbered if this line has used it already.
func (e *extractor) field() record.Name {
	stem := len(e.name)
	for repeat := 2; ; repeat++ {
		n, ok := e.names[string(e.name)]
		if !ok {
			n = e.builder.Name(fieldName.Replace(strings.TrimLeft(string(e.name), "_-")))
			if n == record.NoName {
				return n
			}
			e.names[string(e.name)] = n
		}
		if !slices.Contains(e.used, n) {
			e.used = append(e.used, n)
			return n
		}
		e.name = strconv.AppendInt(append(e.name[:stem], '_'), int64(repeat), 10)
	}
}

var fieldName = strings.NewReplacer("/", "_per_", "%", "percent", "*", "")

// isFiller reports whether a word says less about a number than the word after it would.
func isFiller(word []byte) bool {
	switch string(word) {
	case "a", "and", "at", "by", "for", "from", "in", "is", "of", "on", "to", "was", "with", "after", "has", "got":
		return true
	}
	return len(word) > 4 && bytes.HasSuffix(word, []byte("ed")) && !bytes.HasSuffix(word, []byte("eed"))
}
