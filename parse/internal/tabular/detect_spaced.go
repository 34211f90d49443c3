package tabular

import (
	"bytes"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

var spaces = layout{sep: ' '}

// declared returns the table that "# columns: a b c" announces. Its rows may use any separator.
func (d *detector) declared(l *text.Line, names []byte) *table {
	header := bytes.FieldsFunc(names, func(r rune) bool { return r == ' ' || r == '\t' || r == ',' || r == '|' })
	if len(header) < 2 || len(header) > maxColumns {
		return nil
	}
	for _, sep := range []byte("\t,;| ") {
		if sep == ' ' && string(header[0]) == "date" && string(header[1]) == "time" {
			header = header[1:] // as in IIS's logs: a date and its time are one cell
		}
		t := newTable(layout{sep: sep}, header, l.Number)
		if rows, _, _ := d.sample(t, l); rows > 0 {
			return t
		}
	}
	return nil
}

// mostMisses is how often a table of spaces is sought in vain before the source is taken for an
// ordinary log. From then on, its header must be close below an empty line, or beside a rule.
const mostMisses = 100

func (d *detector) anySpaced(l *text.Line) *table {
	if next := l.Next(); next == nil || d.misses >= mostMisses && l.Number-d.lastBreak > 2 && l.Text[0] != '#' && !isRule(next.Text) {
		return nil
	}
	var t *table
	if scan.NumeralLen(scan.SkipSpace(l.Text)) > 0 {
		t = d.bareNumbers(l)
	}
	if t == nil {
		t = d.spaced(l, l.Text)
	}
	if t == nil {
		d.misses++
	}
	return t
}

// spaced looks for a table whose cells have only spaces between them. Any sentence could head
// one, so it needs a rule, or alignment, or rows that are mostly figures.
func (d *detector) spaced(l *text.Line, b []byte) *table {
	next := following(l)
	if next == nil || !mayHead(b) {
		return nil
	}
	ruled := isRule(next.Text)
	index := indexName(l, next)
	if index != nil {
		next = next.Next()
	}
	if !ruled && next.Text[0] != '#' && !d.mayAlign(b, next.Text) {
		return nil
	}
	if b[0] == '#' && (len(b) < 3 || b[1] != ' ' || b[2] != ' ') {
		b = append([]byte{' '}, b[1:]...) // a comment's mark, where it is not a column's name
	}
	var best *table
	for i, naming := range namings {
		naming(&d.spacer, b)
		header := d.spacer.cut(b)
		if len(header) > maxColumns || !areNames(header) {
			continue
		}
		t := newTable(spaces, header, l.Number)
		t.ruled = ruled
		if i == 0 || bytes.Contains(scan.Trim(b), []byte("  ")) {
			t.places = onScreen(b, slices.Clone(d.spacer.spans))
			d.addIndex(t, next)
		}
		if index != nil && t.names[0] == "" {
			t.names[0], t.body = string(index), next.Number
		}
		if d.confirm(t, l) && (best == nil || t.leading >= best.leading && t.figures() >= best.figures() && !slices.Contains(t.shapes, blank)) {
			best = t
			if ruled && len(bytes.Fields(next.Text)) == len(header) {
				break // the rule is drawn for each column
			}
		}
	}
	if best != nil {
		addUnits(best, l, next)
	}
	return best
}

// mayHead refuses, at little cost, the lines that have a sentence's punctuation or a number for a word.
func mayHead(b []byte) bool {
	if last := b[len(b)-1]; last == ':' || last == '!' || last == ',' || last == '{' {
		return false
	}
	inNumber := false
	for i, c := range b {
		switch {
		case c == ' ':
			if i > 0 && (inNumber || b[i-1] == ':' || b[i-1] == ',') {
				return false
			}
		case scan.IsDigit(c):
			inNumber = inNumber || i == 0 || b[i-1] == ' '
		case scan.IsLetter(c) || c == '%':
			inNumber = false
		}
	}
	return !inNumber
}

// mayAlign reports whether the first row has enough figures, or the header enough gaps, to look further.
func (d *detector) mayAlign(header, first []byte) bool {
	words, figures := len(d.spacer.words(first, 1)), 0
	for _, w := range d.spacer.spans {
		if scan.NumeralLen(first[w.from:w.to]) > 0 {
			figures++
		}
	}
	return figures > 1 && figures*4 >= words || figures > 0 && len(d.spacer.words(header, 2))*3 >= words
}

// startsFigure reports whether some word of b begins with a digit.
func startsFigure(b []byte) bool {
	for i, c := range b {
		if scan.IsDigit(c) && (i == 0 || b[i-1] == ' ' || b[i-1] == '-') {
			return true
		}
	}
	return false
}

// indexName returns the name that a data frame prints for its index, alone on the line under its header.
func indexName(header, next *text.Line) []byte {
	name, first := next.Text, next.Next()
	if !scan.HasPrefix(header.Text, "  ") || first == nil || len(first.Text) == 0 || !scan.IsLetter(name[0]) || bytes.ContainsAny(name, " \t") ||
		len(name) >= len(header.Text)-len(scan.SkipSpace(header.Text)) {
		return nil
	}
	return name
}

// addIndex gives t a first column with no name, where rows have one to the left of the header, as a data frame's do.
func (d *detector) addIndex(t *table, first *text.Line) {
	if cells := d.spacer.words(first.Text, 2); len(cells) == len(t.names)+1 && cells[0].to < t.places[0].from {
		t.names = slices.Insert(t.names, 0, "")
		t.places = slices.Insert(t.places, 0, span{0, cells[0].to})
	}
}

// addUnits adds to the names the units in a second comment line.
func addUnits(t *table, l, next *text.Line) {
	if l.Text[0] != '#' || next.Text[0] != '#' {
		return
	}
	if units := bytes.Fields(next.Text[1:]); len(units) == len(t.names) {
		t.body, t.units = next.Number+1, make([]string, len(units))
		for i, u := range units {
			t.units[i] = string(u)
		}
	}
}

// confirm reports whether the lines ahead of l are t's rows.
func (d *detector) confirm(t *table, l *text.Line) bool {
	_, figures, leading := d.sample(t, l)
	if t.shapes != nil {
		_, figures, leading = d.sample(t, l) // knowing the shapes, more rows can be cut
	}
	if t.places == nil {
		// The rows may begin with names of several words.
		named := *t
		named.shapes = slices.Repeat([]shape{number}, len(t.names))
		named.shapes[0] = word
		if _, f, n := d.sample(&named, l); n > leading {
			t.shapes, figures, leading = named.shapes, f, n
		}
	}
	n := len(t.names)
	t.leading = leading
	switch {
	case leading == 0 || figures == 0 || d.labelled(t, l):
		return false
	case t.ruled:
		return true
	case t.places != nil:
		return leading > 1 && (n > 2 || leading > 2) || figures > 1
	}
	return figures > 1 && figures*2 >= n && (leading > 1 || figures > 2) && !slices.ContainsFunc(t.names, isSmallWord)
}

// labelled reports whether the rows name their own figures, as "step 120 loss 0.43" and "loss: 0.43" do.
func (d *detector) labelled(t *table, l *text.Line) bool {
	var first []string
	var varies []bool
	pairs := false
	d.eachAhead(t, l, func(cells row, ok bool) bool {
		if !ok {
			return false
		}
		for i, c := range cells {
			if len(first) == i {
				first, varies = append(first, string(c)), append(varies, false)
				pairs = pairs || isPair(c) || bytes.HasSuffix(c, []byte(":"))
			}
			varies[i] = varies[i] || string(c) != first[i]
		}
		return true
	})
	labels := 0
	for i := 1; i < len(first); i++ {
		if t.shapes[i] == number && t.shapes[i-1] == word && !varies[i-1] && !bytes.ContainsAny([]byte(first[i-1]), "0123456789") {
			labels++
		}
	}
	return pairs || labels > 1 && !t.familiar()
}

func isSmallWord(name string) bool {
	switch name {
	case "the", "The", "is", "are", "was", "of", "for", "and", "with", "my", "we", "We", "Here", "here", "these", "These":
		return true
	}
	return false
}

// bareNumbers returns a table with no header whose rows are nothing but figures.
func (d *detector) bareNumbers(l *text.Line) *table {
	cells := d.spacer.values(l.Text)
	if len(cells) < 2 || len(cells) > maxColumns || slices.ContainsFunc(cells, func(c []byte) bool { return shapeOf(c) == word }) {
		return nil
	}
	d.head.cells = append(d.head.cells[:0], cells...)
	return d.headless(l, d.head.cells, spaces)
}
