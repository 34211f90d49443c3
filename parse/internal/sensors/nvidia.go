package sensors

import (
	"strconv"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

const (
	maxGPUs = 1024
	// pauseFactor is how many of its usual gaps must pass for the sampling to count as paused.
	pauseFactor = 10
)

// nvidia reads nvidia-smi's CSV, its table and dmon.
type nvidia struct {
	sink  *format.Sink
	gpus  gpus
	smi   smi
	dmon  dmon
	dates dateColumn
}

func (n *nvidia) Close() {
	n.releaseSMI(clock.Stamp{})
	n.dates.close(n.sink)
}

// A gpu is one series of samples.
type gpu struct {
	name    string
	at, gap float64
	timed   bool
	ticks   int
}

// gpus are the series of one source, by their identities.
type gpus map[string]*gpu

// get returns the series with an index, or with any other identity, which is numbered as it comes.
func (all *gpus) get(id string, isIndex bool) *gpu {
	if g := (*all)[id]; g != nil {
		return g
	}
	if *all == nil || len(*all) == maxGPUs {
		*all = gpus{}
	}
	g := &gpu{name: "GPU " + id}
	if !isIndex {
		g.name = "GPU " + strconv.Itoa(len(*all))
	}
	(*all)[strings.Clone(id)] = g
	return g
}

// place gives a sample its series, its time, and the time since that GPU's last one.
func (g *gpu) place(d *record.Draft, stamp clock.Stamp) {
	d.SetText(record.Series, g.name)
	d.Stamp(stamp)
	at, timed := d.Num(record.TimeS)
	if gap := float64(int64((at-g.at)*1e6+0.5)) / 1e6; timed && g.timed && gap > 0 {
		if g.gap == 0 || gap < g.gap*pauseFactor {
			d.Set(record.WindowS, gap)
		}
		g.gap = gap
	}
	g.at, g.timed = at, timed
}

// A quantity is a column's meaning: a field, and the unit of the column's numbers.
type quantity struct {
	field record.Field
	unit  *scan.Unit
}

func (q quantity) set(d *record.Draft, v float64) {
	if q.field != 0 && !d.Has(q.field) {
		d.Set(q.field, q.unit.Convert(v))
	}
}

// reportText reports a cell that should hold the quantity and is no number.
func (q quantity) reportText(sink *format.Sink, line int, cell string) {
	if q.field != 0 && !scan.IsBlank(cell) {
		sink.Problem(line, "A meter's reading of %s is not a number, and was left out.", q.field.Name())
	}
}

// throttled notes a reason for a lowered clock. The driver sets its general hardware bit beside
// the particular one, and heat is the likelier cause where it comes with the power cap.
func throttled(current, reason string) string {
	if current == "" || current == byHardware && reason != "" || reason == byHeat {
		return reason
	}
	return current
}
