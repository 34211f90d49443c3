package sensors

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// sameTick is the most seconds between two GPUs' rows of one tick, for a table that does not number
// them and whose first rows show no pattern.
const sameTick = 0.015

var (
	watts      = quantity{record.PowerW, scan.Watts}
	celsius    = quantity{record.TempC, scan.Celsius}
	megahertz  = quantity{record.ClockMHz, scan.Megahertz}
	busy       = quantity{record.GPUUtil, scan.Percent}
	mebibytes  = quantity{record.MemoryBytes, scan.Mebibytes}
	quantities = map[string]quantity{
		"power_draw": watts, "power_draw_average": watts, "power_draw_instant": watts, "temperature_gpu": celsius,
		"clocks_sm": megahertz, "clocks_current_sm": megahertz, "clocks_gr": megahertz, "clocks_current_graphics": megahertz,
		"utilization_gpu": busy, "memory_used": mebibytes,
	}
)

// reasons are the causes of a lowered clock, by their column and their bit in the column "active".
var reasons = []struct {
	column string
	bit    uint64
	reason string
}{
	{"sw_power_cap", 0x4, byPower}, {"hw_slowdown", 0x8, byHardware}, {"sw_thermal_slowdown", 0x20, byHeat},
	{"hw_thermal_slowdown", 0x40, byHeat}, {"hw_power_brake_slowdown", 0x80, byPower},
}

type queryColumn struct {
	name     record.Name
	quantity quantity
	reason   string // the throttle reason that "Active" stands for
	isMask   bool
	isText   bool
}

// A query reads the rows of `nvidia-smi --query-gpu --format=csv`.
type query struct {
	*nvidia
	columns           []queryColumn
	time, index, uuid int // columns, or -1
	lastAt            float64
	name              int     // a column, or -1
	firstName         string  // that of the first GPU
	sameTick          float64 // as the constant, but for this table; 0 until its first row
	inTick            int
}

// Header takes a header with nvidia-smi's own names.
func (n *nvidia) Header(h format.Header) format.RowReader {
	keys, isOwn := dialect.Keys(h.Cells), false
	for i, key := range keys {
		if unit := strings.IndexAny(key, "[("); unit >= 0 {
			key = strings.TrimSuffix(key[:unit], "_")
		}
		// One name with its dots shows whose table it is. The others may have been reworded.
		keys[i] = strings.ReplaceAll(key, ".", "_")
		isOwn = isOwn || keys[i] != key && quantities[keys[i]].field != 0
	}
	if !isOwn {
		return n.dmonTable(h)
	}
	q := &query{nvidia: n, time: slices.Index(keys, "timestamp"), index: slices.Index(keys, "index")}
	q.name = slices.Index(keys, "name")
	q.uuid = slices.IndexFunc(keys, func(key string) bool { return key == "uuid" || key == "pci_bus_id" || key == "serial" })
	for i, key := range keys {
		c := queryColumn{name: n.sink.Name(h.Cells[i]), quantity: quantities[key], isText: key == "driver_version" || i == q.uuid}
		if _, column, ok := strings.Cut(key, "_reasons_"); ok {
			c.isMask = column == "active"
			for _, r := range reasons {
				if r.column == column {
					c.reason = r.reason
				}
			}
		}
		q.columns = append(q.columns, c)
	}
	return q
}

func (q *query) Row(cells []string, l *text.Line) {
	if last := len(cells) - 1; last >= 0 && l.Unended && !isWhole(cells[last], l) {
		cells = cells[:last]
	}
	d := q.sink.Draft(nvidiaName, record.Sample, l.Number)
	reason, measured := "", false
	for i, cell := range cells[:min(len(cells), len(q.columns))] {
		c := &q.columns[i]
		v, n := scan.Measure(cell)
		switch {
		case i == q.time || cell == "" || cell[0] == '[' || cell == "N/A":
		case n > 0 && !c.isText && !c.isMask && isUnit(cell[n:]):
			d.PutNum(c.name, v)
			c.quantity.set(d, v)
			measured = measured || c.quantity.field != 0
		default:
			d.PutValue(c.name, record.Str(cell))
			c.quantity.reportText(q.sink, l.Number, cell)
			reason = throttled(reason, c.reasonIn(cell))
		}
	}
	if !measured {
		q.sink.Drop(d)
		return
	}
	d.SetText(record.Throttle, reason)
	stamp := q.stamp(cells, l)
	q.gpuOf(cells, stamp, l).place(d, stamp)
	q.sink.Add(d)
}

// isWhole reports whether the cell that ends a source was printed to its end.
func isWhole(cell string, l *text.Line) bool {
	const maskWidth = len("0x") + 16
	if strings.HasPrefix(cell, "0x") {
		return len(cell) == maskWidth
	}
	_, isNumber := scan.Number(strings.TrimSuffix(cell, "."))
	return !isNumber || dialect.Intact(l, cell, 2)
}

func isUnit(s string) bool {
	s = strings.TrimLeft(s, " ")
	return s == "" || scan.IsUnit(s)
}

func (c *queryColumn) reasonIn(cell string) string {
	if strings.EqualFold(cell, "Active") {
		return c.reason
	}
	reason := ""
	if hex, ok := strings.CutPrefix(cell, "0x"); ok && c.isMask {
		mask, _ := strconv.ParseUint(hex, 16, 64) // what is not a mask sets no bit
		for _, r := range reasons {
			if mask&r.bit != 0 {
				reason = throttled(reason, r.reason)
			}
		}
	}
	return reason
}

func (q *query) stamp(cells []string, l *text.Line) clock.Stamp {
	if q.time < 0 || q.time >= len(cells) {
		return l.Time
	}
	return q.dates.stamp(q.sink, cells[q.time], l.Number)
}

func (q *query) gpuOf(cells []string, stamp clock.Stamp, l *text.Line) *gpu {
	switch {
	case q.index >= 0 && q.index < len(cells):
		return q.gpus.get(cells[q.index], true)
	case q.uuid >= 0 && q.uuid < len(cells):
		return q.gpus.get(cells[q.uuid], false)
	}
	name := ""
	if q.name >= 0 && q.name < len(cells) {
		name = cells[q.name]
	}
	isFirst := q.sameTick == 0
	if isFirst {
		q.firstName, q.sameTick = strings.Clone(name), q.tickGap(stamp, l)
	}
	// A clock that was cut to whole seconds cannot tell ticks from GPUs.
	hasFraction := stamp.Seconds != float64(int64(stamp.Seconds))
	gap := stamp.Seconds - q.lastAt
	if !isFirst && (name != q.firstName || q.time >= 0 && gap >= 0 && gap < q.sameTick && hasFraction) {
		q.inTick++
	} else {
		q.inTick = 0
	}
	q.lastAt = stamp.Seconds
	return q.gpus.get(strconv.Itoa(q.inTick), true)
}

// tickGap returns the seconds that part the rows of one tick from the next tick. The rows after the
// first must come in bursts of one length, far apart.
func (q *query) tickGap(first clock.Stamp, l *text.Line) float64 {
	const apart = 3 // how many times longer the gap between ticks is than any within one
	var gaps []float64
	last := first.Seconds
	for next := range l.Ahead() {
		cells := bytes.Split(next.Full, []byte(","))
		if q.time < 0 || q.time >= len(cells) {
			break
		}
		stamp, n := clock.Parse(scan.Trim(cells[q.time]))
		if n == 0 {
			break
		}
		gaps, last = append(gaps, stamp.Seconds-last), stamp.Seconds
	}
	if len(gaps) == 0 {
		return sameTick
	}
	limit := slices.Max(gaps) / apart
	count := 1 + slices.IndexFunc(gaps, func(gap float64) bool { return gap >= limit })
	if count < 2 || len(gaps) < 2*count-1 {
		return sameTick
	}
	for i, gap := range gaps {
		if endsTick := (i+1)%count == 0; endsTick != (gap >= limit) {
			return sameTick
		}
	}
	return limit
}
