package overview

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/thin"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// joined is a sensor log put on the clock of an engine log.
type joined struct {
	jobs, busy []job    // as logged, and merged
	devices    []subset // of one source
	curves     []powerCurve
	offset     float64
	basis      string // how the offset was come by
}

// ProposedOffset returns the seconds to add to a sensor log's time_s to put it on the engine log's clock.
// It reports false unless the records hold both.
func ProposedOffset(rows record.Rows) (float64, bool) {
	if rows.OfKind(record.Sample).Len() == 0 {
		return 0, false
	}
	j, ok := joinSensors(dataset.Of(rows))
	return j.offset, ok
}

func joinSensors(data *dataset.Dataset) (joined, bool) {
	chosen := data.View.SensorOffset
	sources := dataset.BySource(data.All.OfKind(record.Sample).Having(record.TimeS))
	if len(sources) == 0 {
		return joined{}, false
	}
	j := joined{jobs: jobsOf(data)}
	samples := sources[max(slices.IndexFunc(sources, func(s record.Rows) bool { return s.Any(record.PowerW) }), 0)]
	if len(j.jobs) == 0 || samples.Len() < 2 {
		return joined{}, false
	}
	j.busy, j.devices = merged(j.jobs), subsets(samples, record.Series)
	for _, d := range j.devices {
		j.curves = append(j.curves, newPowerCurve(d.rows))
	}
	if chosen != nil && record.Num(*chosen).Present() {
		j.offset, j.basis = *chosen, "as you set it"
	} else {
		j.offset, j.basis = j.propose(samples)
	}
	return j, true
}

// A use is what was spent and made while the engine was busy and the sensors were read.
type use struct{ joules, seconds, output float64 }

func (j joined) energy() use {
	var u use
	for _, b := range j.busy {
		for i, m := range j.curves {
			joules, seconds := m.between(b.from-j.offset, b.to-j.offset)
			u.joules += joules
			if i == 0 {
				u.seconds += seconds
			}
		}
	}
	return u
}

// use counts a job's tokens in proportion to the share of it that the readings cover.
func (j joined) use() use {
	u := j.energy()
	for _, job := range j.jobs {
		_, seconds := j.curves[0].between(job.from-j.offset, job.to-j.offset)
		u.output += job.output * seconds / (job.to - job.from)
	}
	return u
}

func (j joined) content(findings []doc.Finding) content {
	sensor, engine := j.devices[0].rows.At(0).Source(), j.jobs[0].at.Source()
	s := doc.Section{Title: "Engine and sensors on one clock"}
	if read := spanOf(j.devices[0].rows); read.to+j.offset > j.busy[0].from && read.from+j.offset < j.busy[len(j.busy)-1].to {
		s.Charts = j.charts(findings)
	}
	s.Text = "The times of " + sensor + " are moved by " + human.Seconds(j.offset) + " onto the clock of " + engine + ", " + j.basis + "."
	p := content{subject: s.Title}
	switch u := j.use(); {
	case u.output >= 1 && u.joules > 0:
		p.figures = []figure{newFigure("Energy per token", record.Joules, u.joules/u.output, "per output token; "+human.In(record.Watts, u.joules/u.seconds)+" while busy")}
		s.Text += " In " + human.Seconds(u.seconds) + " of work the sensors read " + withUnit(record.Joules, u.joules) + " and the engine generated " +
			human.Plural(math.Round(u.output), "token") + ": " + human.In(record.Joules, u.joules/u.output) + " a token, with prefill included and idle time left out."
	case j.devices[0].rows.Any(record.PowerW):
		s.Text += " At that offset the power readings and the work do not overlap."
	default:
		s.Text += " Joules per token need a column of power."
	}
	p.sections = []doc.Section{s}
	return p
}

func (j joined) charts(findings []doc.Finding) []doc.Chart {
	x := doc.Axis{Title: "time on the engine log's clock", Unit: record.Seconds, Elapsed: true}
	shifted := timeAxis{x, formula(func(_ int, r record.Row) (float64, bool) { return r.Or(record.TimeS, 0) + j.offset, true })}
	charts := ifEnough(doc.Chart{Title: "Tokens generated", X: x, Y: axisOf(record.OutputThroughput), Series: []doc.Series{j.workLine()}}, 1)
	if len(j.jobs) == 1 {
		charts = nil // its one rate is a headline figure, and the shading shows when it ran
	}
	const maxShaded = 40
	var shading []doc.Mark
	if len(j.busy) <= maxShaded {
		for _, b := range j.busy {
			shading = append(shading, doc.Mark{From: b.from, To: b.to, Label: "engine busy", Severity: doc.Note, At: doc.RefTo(b.at)})
		}
	}
	for _, c := range readingCharts(j.devices, shifted, findings) {
		c.Marks = append(c.Marks, shading...)
		charts = append(charts, ifEnough(c, 2)...)
	}
	return stacked(charts)
}

// workLine steps along the throughput of each job, or of each busy period where jobs overlap.
func (j joined) workLine() doc.Series {
	jobs := j.jobs
	for i := 1; i < len(jobs); i++ {
		if jobs[i].from < jobs[i-1].to-(jobs[i].to-jobs[i].from)/4 {
			jobs = j.busy
			break
		}
	}
	rates := make([]float64, len(jobs))
	for i, job := range jobs {
		rates[i] = job.output / (job.to - job.from)
	}
	s := doc.Series{Shape: doc.Line}
	for _, i := range thin.Line(rates, maxPoints/2) {
		job, at := jobs[i], doc.RefTo(jobs[i].at)
		apart := i > 0 && job.from-jobs[i-1].to > (job.to-job.from)/4
		s.Points = append(s.Points, doc.Point{X: job.from, Y: rates[i], Gap: apart, At: at}, doc.Point{X: job.to, Y: rates[i], At: at})
	}
	return s
}
