package tabular

import (
	"bytes"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

// A table is what is known of one table's columns.
type table struct {
	layout
	names   []string
	units   []string // from a second header line, or nil
	shapes  []shape  // what each column mostly holds; nil until some row has been seen
	places  []span   // where the names stand, if spaces align the columns
	line    int      // of the header, or of the first row where there is none
	body    int      // the first line that may be a row
	leading int      // the rows seen to follow its header with no other line between

	headless bool
	ruled    bool // a rule under the header vouches for it
	closed   bool // its rows end with a bar
	stamped  bool // the first column is a time, which is peeled like any log's where a space follows it
}

func newTable(lay layout, header row, line int) *table {
	t := &table{layout: lay, line: line, body: line + 1}
	for _, c := range header {
		t.names = append(t.names, string(bytes.Join(bytes.Fields(bytes.ReplaceAll(c, []byte("<br>"), []byte(" "))), []byte(" "))))
	}
	if len(header) > 0 {
		first := bytes.ToLower(header[0])
		t.stamped = bytes.Contains(first, []byte("time")) || bytes.Contains(first, []byte("date")) || string(first) == "ts"
	}
	return t
}

// fieldNames returns the names with the gaps filled in and the repeats numbered.
func (t *table) fieldNames() []string {
	names, seen := make([]string, len(t.names)), map[string]int{}
	for i, name := range t.names {
		if name == "" {
			name = "column" + strconv.Itoa(i+1)
		}
		if t.units != nil && t.units[i] != "" && !strings.HasSuffix(name, "_"+t.units[i]) {
			name += " (" + t.units[i] + ")"
		}
		seen[name]++
		if seen[name] > 1 {
			name += " #" + strconv.Itoa(seen[name])
		}
		names[i] = name
	}
	return names
}

// text returns the part of l that holds a row's cells.
func (t *table) text(l *text.Line) []byte {
	if !t.stamped || l.Time.Form == clock.None {
		return l.Text
	}
	if _, n := clock.Parse(scan.SkipSpace(l.Text)); n > 0 {
		return l.Text
	}
	const longestStamp = 40
	end := len(l.Full) - len(l.Text) - 1
	for i := max(0, end-longestStamp); i < end; i++ {
		if _, n := clock.Parse(l.Full[i:end]); n == end-i {
			return l.Full[i:]
		}
	}
	return l.Text
}

// familiar reports whether the vocabulary knows most of the names.
func (t *table) familiar() bool {
	known := 0
	for _, name := range t.names {
		if vocab.Knows(name) {
			known++
		}
	}
	return known*2 > len(t.names)
}

// figures counts the columns of numbers or times.
func (t *table) figures() int {
	n := 0
	for _, s := range t.shapes {
		if s >= number {
			n++
		}
	}
	return n
}

// agreement counts the columns of figures in which cells has a figure, and those in which it has words.
func (t *table) agreement(cells row) (agree, differ int) {
	for i, s := range t.shapes[:min(len(cells), len(t.shapes))] {
		if s < number {
			continue
		}
		switch got := shapeOf(cells[i]); {
		case got >= number:
			agree++
		case got == word:
			differ++
		}
	}
	return agree, differ
}

// fits reports whether cells has figures where the table does, and hardly a word among them.
func (t *table) fits(cells row) bool {
	agree, differ := t.agreement(cells)
	return agree > differ*2
}

// A tally counts the shapes in each column of some rows.
type tally struct {
	rows    int
	columns [][moment + 1]int
}

func (y *tally) add(cells row) {
	y.rows++
	if len(cells) > len(y.columns) {
		y.columns = append(y.columns, make([][moment + 1]int, len(cells)-len(y.columns))...)
	}
	for i, c := range cells {
		y.columns[i][shapeOf(c)]++
	}
}

// shapes returns what each of n columns mostly holds.
func (y *tally) shapes(n int) []shape {
	if y.rows == 0 {
		return nil
	}
	shapes := make([]shape, n)
	for i, c := range y.columns[:min(n, len(y.columns))] {
		switch {
		case c[number]+c[moment] > c[word]:
			shapes[i] = number
			if c[moment] > c[number] {
				shapes[i] = moment
			}
		case c[word] > 0:
			shapes[i] = word
		}
	}
	return shapes
}
