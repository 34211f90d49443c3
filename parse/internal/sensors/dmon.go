package sensors

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/clock"
	"tokscope/internal/record"
	"tokscope/internal/text"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/scan"
)

var dmonQuantities = map[string]quantity{"pwr": watts, "gtemp": celsius, "temp": celsius, "pclk": megahertz, "sm": busy, "fb": mebibytes}

// dmon is the state of `nvidia-smi dmon`, whose two header lines come again every screenful.
type dmon struct {
	columns []dmonColumn
	period  float64 // from the command line, or 0
	width   int     // of the last line; the columns are of fixed width
	cells   [][]byte
}

type dmonColumn struct {
	key      string
	name     record.Name
	quantity quantity
}

func (n *nvidia) Line(l *text.Line) bool {
	b := scan.SkipSpace(l.Text)
	switch {
	case len(b) == 0:
		return false
	case b[0] == '#' && n.dmonHeader(b[1:]):
		n.dmon.width = len(l.Text)
		return true
	case l.Marks != 0 && dialect.Has(b, "nvidia-smi dmon"):
		n.dmon.period = float64(cmp.Or(dialect.Whole(dialect.Option(b, "-d", "--delay")), 1))
		return true
	}
	return n.dmon.columns != nil && n.dmonRow(l)
}

func (n *nvidia) dmonHeader(b []byte) bool {
	keys := strings.Fields(strings.ToLower(string(b)))
	if slices.Contains(keys, "idx") {
		return n.dmon.columns != nil
	}
	// pmon's header has a column for the process.
	if !slices.Contains(keys, "gpu") || slices.Contains(keys, "pid") || !slices.ContainsFunc(keys, func(key string) bool { return dmonQuantities[key].field != 0 }) {
		return false
	}
	n.dmon.columns = n.dmon.columns[:0]
	for _, key := range keys {
		n.dmon.columns = append(n.dmon.columns, dmonColumn{key, n.sink.Name(key), dmonQuantities[key]})
	}
	return true
}

// split returns a row's cells, or nil if it is not one. A leading time has been peeled off as a prefix.
func (m *dmon) split(l *text.Line) ([][]byte, []dmonColumn) {
	m.cells = m.cells[:0]
	for word, rest := dialect.Word(l.Text); len(word) > 0; word, rest = dialect.Word(rest) {
		if !scan.IsDigit(word[0]) && string(word) != "-" || len(m.cells) == len(m.columns) {
			return nil, nil
		}
		m.cells = append(m.cells, word)
	}
	columns := m.columns
	if columns[0].key == "time" && bytes.IndexByte(m.cells[0], ':') < 0 {
		columns = columns[1:]
	}
	switch {
	case len(m.cells) > len(columns), len(m.cells) < len(columns) && (!dialect.MayBeCut(l) || len(m.cells) < 3):
		return nil, nil
	case dialect.MayBeCut(l) && (len(m.cells) < len(columns) || len(l.Text) < m.width):
		return m.cells[:len(m.cells)-1], columns
	}
	m.width = len(l.Text)
	return m.cells, columns
}

func (n *nvidia) dmonRow(l *text.Line) bool {
	cells, columns := n.dmon.split(l)
	if cells == nil {
		return false
	}
	d := n.sink.Draft(nvidiaName, record.Sample, l.Number)
	var date, index []byte
	stamp, reason := l.Time, ""
	for i, cell := range cells {
		c := &columns[i]
		v, isNumber := dialect.Number(cell)
		switch {
		case c.key == "date":
			date = cell
		case c.key == "time":
			stamp = dmonStamp(date, cell)
		case isNumber:
			d.PutNum(c.name, v)
			c.quantity.set(d, v)
		}
		switch {
		case c.key == "gpu":
			index = cell
		case c.key == "pviol" && v > 0:
			reason = throttled(reason, byPower)
		case c.key == "tviol" && v > 0:
			reason = throttled(reason, byHeat)
		}
	}
	d.SetText(record.Throttle, reason)
	n.placeRow(d, n.gpu(string(index), true), stamp)
	n.sink.Add(d)
	return true
}

// placeRow times a row by its clock or, with none, by counting ticks.
func (n *nvidia) placeRow(d *record.Draft, g *gpu, stamp clock.Stamp) {
	g.place(d, stamp)
	if stamp.Form == clock.None {
		d.Set(record.TimeS, float64(g.ticks)*cmp.Or(n.dmon.period, 1))
		if n.dmon.period > 0 {
			d.Set(record.WindowS, n.dmon.period)
		}
	}
	g.ticks++
}

// dmonStamp reads "20261127" and "06:34:50". The date may be missing.
func dmonStamp(date, timeOfDay []byte) clock.Stamp {
	stamp, _ := clock.Parse(timeOfDay)
	if day, n := scan.Int(date); n == len("20261127") && stamp.Form == clock.TimeOfDay {
		stamp.Seconds += clock.Midnight(day/10000, day/100%100, day%100)
		stamp.Form = clock.Dated
	}
	return stamp
}
