package sensors

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

var dmonQuantities = map[string]quantity{"pwr": watts, "gtemp": celsius, "temp": celsius, "pclk": megahertz, "sm": busy, "fb": mebibytes}

// dmon is the state of `nvidia-smi dmon`, whose two header lines come again every screenful.
type dmon struct {
	columns []dmonColumn
	period  float64 // from the command line, or 0
	width   int     // of the last line; the columns are of fixed width
	cells   []string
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
	case n.smiLine(l, b):
		return true
	case b[0] == '#' && n.dmonHeader(strings.Fields(strings.ToLower(string(b[1:])))):
		n.dmon.width = len(l.Text)
		return true
	case l.Marks != 0 && dialect.Has(b, "nvidia-smi dmon"):
		n.dmon.period = float64(cmp.Or(dialect.Whole(dialect.Option(b, "-d", "--delay")), 1))
		return true
	}
	return n.dmon.columns != nil && n.dmonRow(l)
}

// dmonTable takes dmon's header from the table reader, which puts each unit after its name.
func (n *nvidia) dmonTable(h format.Header) format.RowReader {
	keys := make([]string, len(h.Cells))
	for i, cell := range h.Cells {
		keys[i], _, _ = strings.Cut(strings.ToLower(cell), " (")
	}
	ownName := slices.Contains(keys, "gtemp") || slices.Contains(keys, "pclk") || slices.Contains(h.Cells, "gpu (Idx)")
	if !ownName || slices.Contains(keys, "idx") || !n.dmonHeader(keys) {
		return nil
	}
	n.dmon.width = 0
	return dmonRows{n}
}

type dmonRows struct{ *nvidia }

func (r dmonRows) Row(cells []string, l *text.Line) {
	r.dmon.cells = append(r.dmon.cells[:0], cells[:min(len(cells), len(r.dmon.columns))]...)
	r.dmonSample(l, r.dmon.columns)
}

func (n *nvidia) dmonHeader(keys []string) bool {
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

func (n *nvidia) dmonRow(l *text.Line) bool {
	if !scan.IsDigit(scan.SkipSpace(l.Text)[0]) {
		return false
	}
	m := &n.dmon
	m.cells = m.cells[:0]
	for cell := range strings.FieldsSeq(string(l.Text)) {
		if !scan.IsDigit(cell[0]) && cell != "-" || len(m.cells) == len(m.columns) {
			return false
		}
		m.cells = append(m.cells, cell)
	}
	columns := m.columns
	if columns[0].key == "time" && !strings.Contains(m.cells[0], ":") {
		columns = columns[1:] // it was peeled off as a prefix
	}
	if len(m.cells) != len(columns) && (len(m.cells) > len(columns) || !l.Unended || len(m.cells) < 3) {
		return false
	}
	n.dmonSample(l, columns)
	return true
}

// dmonSample adds the row whose cells have been split. A last line that is narrower than the one before has lost its end.
func (n *nvidia) dmonSample(l *text.Line, columns []dmonColumn) {
	cells := n.dmon.cells
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	narrower := len(l.Text) < n.dmon.width || n.dmon.width == 0
	if len(cells) > 0 && l.Unended && (len(cells) < len(columns) || narrower) {
		cells = cells[:len(cells)-1]
	}
	n.dmon.width = len(l.Text)
	d := n.sink.Draft(nvidiaName, record.Sample, l.Number)
	var date, index string
	stamp, reason := l.Time, ""
	for i, cell := range cells {
		c := &columns[i]
		v, isNumber := scan.Number(cell)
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
	n.placeRow(d, n.gpus.get(index, true), stamp)
	n.sink.Add(d)
}

// placeRow times a row by its clock or, where a pasted command gives the period, by counting ticks.
func (n *nvidia) placeRow(d *record.Draft, g *gpu, stamp clock.Stamp) {
	g.place(d, stamp)
	if stamp.Form == clock.None && n.dmon.period > 0 {
		d.Set(record.TimeS, float64(g.ticks)*n.dmon.period)
		d.Set(record.WindowS, n.dmon.period)
	}
	g.ticks++
}

// dmonStamp reads "20261127" and "06:34:50". The date may be missing.
func dmonStamp(date, timeOfDay string) clock.Stamp {
	stamp := dialect.Stamp(timeOfDay)
	if day, n := scan.Int(date); n == len("20261127") && stamp.Form == clock.TimeOfDay {
		stamp.Seconds += clock.Midnight(day/10000, day/100%100, day%100)
		stamp.Form = clock.Dated
	}
	return stamp
}
