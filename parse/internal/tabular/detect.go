package tabular

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const (
	maxColumns       = record.MaxNames
	longestHeader    = 512 << 10
	longestFirstCell = 128
)

// separators are tried in this order.
const separators = "\t|;,"

// separatorBits has for each byte the bit of the separator that it may begin.
var separatorBits = [256]uint8{'\t': 1 << 0, '|': 1 << 1, boxLead: 1 << 1, ';': 1 << 2, ',': 1 << 3}

// A detector decides whether a table begins at a line.
type detector struct {
	head, ahead splitter
	spacer      spacer
	misses      int // lines that began no table of spaces
	lastBreak   int // the last empty line or rule
}

// detect returns the table that begins at l, or nil.
func (d *detector) detect(l *text.Line) *table {
	b := l.Text
	if len(b) > longestHeader {
		return nil
	}
	if barWidth(scan.SkipSpace(b)) > 0 {
		// A log with bars after its timestamp begins with one too, but does not end with one.
		closed := b[len(b)-1] == '|' || len(b) > 3 && barWidth(b[len(b)-3:]) == 3
		t := d.separated(l, b, layout{'|', true})
		if t == nil || !closed && !t.ruled {
			return nil
		}
		t.closed = closed
		return t
	}
	b, declared := uncomment(b)
	seen := separatorsIn(b[:min(len(b), longestFirstCell)])
	for i := 0; seen>>i != 0; i++ {
		if seen&(1<<i) != 0 {
			if t := d.separated(l, b, layout{sep: separators[i]}); t != nil {
				return t
			}
		}
	}
	if declared {
		return d.declared(l, b)
	}
	return d.anySpaced(l)
}

// separatorsIn takes eight bytes at a time, since every line of a plain log comes by.
func separatorsIn(b []byte) (seen uint8) {
	t := &separatorBits
	for ; len(b) >= 8; b = b[8:] {
		seen |= t[b[0]] | t[b[1]] | t[b[2]] | t[b[3]] | t[b[4]] | t[b[5]] | t[b[6]] | t[b[7]]
	}
	for _, c := range b {
		seen |= t[c]
	}
	return seen
}

// uncomment returns the names in "# a b c", and reports whether the line is "# columns: a b c".
func uncomment(b []byte) (names []byte, declared bool) {
	if b[0] != '#' || len(b) < 2 || b[1] == '#' || b[1] == ',' || b[1] == ';' || b[1] == '\t' {
		return b, false
	}
	label, rest, ok := bytes.Cut(b[1:], []byte(":"))
	label = scan.Trim(label)
	if ok && (bytes.EqualFold(label, []byte("columns")) || bytes.EqualFold(label, []byte("fields"))) {
		return rest, true
	}
	return b, false
}

// separated looks for a table whose cells have a separator between them.
func (d *detector) separated(l *text.Line, b []byte, lay layout) *table {
	next := following(l)
	if next == nil {
		return nil
	}
	ruled := isRule(next.Text) && next == l.Next()
	if lay.sep != '|' && !ruled && !mayFollow(next, lay.sep) && bytes.Count(b, []byte(" ")) > bytes.Count(b, []byte{lay.sep}) {
		return nil
	}
	if first := bytes.IndexByte(b, lay.sep); lay.sep != '|' && bytes.Contains(b[:first], []byte(": ")) && bytes.Contains(b, []byte{lay.sep, ' '}) {
		return nil // a message
	}
	cells, end := d.head.split(b, lay)
	if len(cells) < 2 || len(cells) > maxColumns || end == inQuotes {
		return nil
	}
	if lay.sep == '|' {
		if t := d.ruled(l, cells, lay); t != nil {
			return t
		}
	}
	if !areNames(cells) && !areKnownNames(cells) {
		return d.headless(l, cells, lay)
	}
	if first, ok := bytes.CutPrefix(cells[0], []byte("# ")); ok {
		cells[0] = first
	}
	t := newTable(lay, cells, l.Number)
	d.takeUnitRow(t, next)
	rows, figures, leading := d.sample(t, l)
	terse := !bytes.Contains(b, []byte{lay.sep, ' '}) || lay.framed
	switch {
	case figures > 0 && leading > 0 && (terse || figures > 1 || rows > 1 && (!slices.ContainsFunc(t.names, hasSpace) || t.familiar())),
		figures > 1 && terse && len(cells) > 3,
		leading > 0 && terse && len(cells) > 2 && (t.familiar() || bytes.IndexByte(b, ' ') < 0) && bytes.Count(next.Text, []byte(`"`))%2 == 1, // its figures follow a line break in quotes
		leading > 2 && terse && len(cells) > 2 && bytes.Count(b, []byte(" ")) < len(cells) && !bytes.ContainsAny(b, "0123456789/:<>[]{}"):
		return t
	}
	return nil
}

// takeUnitRow makes the row under the header a part of it, if it has nothing but units or types.
func (d *detector) takeUnitRow(t *table, next *text.Line) {
	if len(next.Text) > longestHeader || startsFigure(next.Text) {
		return
	}
	cells, _ := d.ahead.split(next.Text, t.layout)
	if len(cells) > len(t.names) || filled(cells) == 0 {
		return
	}
	if areTypes(cells) {
		t.body = next.Number + 1
		return
	}
	units := make([]string, len(t.names))
	for i, c := range cells {
		c = bytes.Trim(c, "()[]")
		if !scan.IsBlank(c) {
			if !scan.IsUnit(c) {
				return
			}
			units[i] = string(c)
		}
	}
	t.units, t.body = units, next.Number+1
}

// areTypes reports whether cells are the types that a data frame prints under its names.
func areTypes(cells row) bool {
	return !slices.ContainsFunc(cells, func(c []byte) bool {
		switch string(bytes.TrimRight(c, "0123456789")) {
		case "str", "cat", "bool", "i", "u", "f", "varchar", "int", "double", "float", "boolean", "date", "timestamp":
			return false
		}
		return !scan.HasPrefix(c, "datetime")
	})
}

func hasSpace(name string) bool { return strings.Contains(name, " ") }

// following returns the first line after l that is not empty, or nil.
func following(l *text.Line) *text.Line {
	for next := range l.Ahead() {
		if !isEmptyRow(next.Text) {
			return next
		}
	}
	return nil
}

func mayFollow(next *text.Line, sep byte) bool {
	return next.Text[0] == '#' || bytes.IndexByte(next.Text, sep) >= 0
}

// ruled returns the table of bars whose header begins at l and has a rule under it, or nil.
// A box wraps long names over a few lines.
func (d *detector) ruled(l *text.Line, header row, lay layout) *table {
	const mostLines = 4
	rule := l.Next()
	for rule != nil && !isRule(rule.Text) {
		if !lay.framed || rule.Number-l.Number == mostLines || barWidth(scan.SkipSpace(rule.Text)) == 0 {
			return nil
		}
		rule = rule.Next()
	}
	if rule == nil || filled(header) == 0 {
		return nil
	}
	// A box may rule off every row, and a log may print a rule after any line.
	drawn, _ := d.ahead.split(rule.Text, layout{'|', barWidth(scan.SkipSpace(rule.Text)) > 0})
	markdown := len(drawn) == len(header)
	if !markdown && !areNames(header) {
		return nil
	}
	t := newTable(lay, header, l.Number)
	for more := l.Next(); more != rule; more = more.Next() {
		cells, _ := d.ahead.split(more.Text, lay)
		if len(cells) != len(header) || countShape(cells, number) > 0 {
			return nil
		}
		if areTypes(cells) {
			continue
		}
		for i, c := range cells {
			t.names[i] = string(scan.Trim([]byte(t.names[i] + " " + string(c))))
		}
	}
	t.body, t.ruled = rule.Number+1, true
	if next := rule.Next(); next != nil {
		d.takeUnitRow(t, next)
	}
	if _, _, leading := d.sample(t, l); leading == 0 && !markdown {
		return nil
	}
	return t
}

// headless returns a table whose first row is cells, if they and the rows ahead are mostly figures.
func (d *detector) headless(l *text.Line, cells row, lay layout) *table {
	numbers, words := countShape(cells, number), countShape(cells, word)
	if numbers == 0 || l.Text[0] == '#' || !lay.framed && (words > 0 && numbers < 2 || words*2 > len(cells) || slices.ContainsFunc(cells, isLogText)) {
		return nil
	}
	t := &table{layout: lay, names: make([]string, len(cells)), line: l.Number, body: l.Number, headless: true}
	if _, _, leading := d.sample(t, l); leading < 2 && (leading == 0 || !lay.framed) || !t.fits(cells) {
		return nil
	}
	return t
}

// isLogText reports whether c has the marks of a message or a progress bar.
func isLogText(c []byte) bool {
	return isPair(c) || bytes.Contains(c, []byte(": ")) || bytes.ContainsAny(c, `[{"`) && !scan.IsBlank(c) ||
		bytes.Count(c, []byte("(")) != bytes.Count(c, []byte(")"))
}
