package findings

import (
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// Speed declines if the shallow end is declineRatio times as fast as the deep end, declineDepth tokens further on,
	// and a token's time follows the depth with a correlation of declineCorrelation.
	declineRatio, declineDepth, declineCorrelation = 1.2, 1000, 0.7
	// A cliff is a fall of cliffRatio times the ratio of two neighbouring depths, from shallowestCliff tokens on.
	cliffRatio, shallowestCliff = 1.5, 512
)

// A decline is a curve whose speed goes down with depth.
type decline struct {
	curve
	shallow, deep end
	// cliff says that the two ends are neighbouring depths, too close for depth itself to explain the fall.
	cliff bool
}

func (d decline) ratio() float64 { return d.shallow.tps / d.deep.tps }

func (d decline) worseThan(other decline) bool {
	if d.cliff != other.cliff {
		return d.cliff
	}
	return d.ratio() > other.ratio()
}

func (c curve) decline() (decline, bool) {
	const endShare = 0.15 // of the range of depths
	d := decline{curve: c}
	if c.chosen {
		if before, after, found := c.findCliff(); found {
			return decline{c, before, after, true}, true
		}
		d.shallow, d.deep = c.ends(0)
	} else {
		d.shallow, d.deep = c.ends(endShare)
	}
	if d.deep.x-d.shallow.x < declineDepth || d.ratio() < declineRatio {
		return d, false
	}
	// A token's time grows in proportion to the depth.
	var pairs correlation
	for _, p := range c.points {
		pairs.add(p.x-c.points[0].x, 1/p.tps-1/c.points[0].tps)
	}
	return d, pairs.r() >= declineCorrelation
}

// findCliff looks for a fall between neighbouring depths that lasts, and is well beyond
// what a token's time would grow if it were all attention.
func (c curve) findCliff() (before, after end, found bool) {
	levels := c.levels()
	var fastestDeeper float64
	for i := len(levels) - 1; i > 0; i-- {
		a, b := levels[i-1], levels[i]
		fastestDeeper = max(fastestDeeper, b.tps)
		// One point on either side could be a stray, or another model's.
		confirmed := (i > 1 || len(a.points) > 1) && (i+1 < len(levels) || len(b.points) > 1)
		if confirmed && a.x >= shallowestCliff && a.tps*a.x >= cliffRatio*fastestDeeper*b.x {
			before, after, found = a, b, true
		}
	}
	return before, after, found
}

// levels sums up the points at each x, in ascending order.
func (c curve) levels() []end {
	xs, points := make([]float64, len(c.points)), make([]point, len(c.points))
	for i, p := range c.points {
		xs[i] = p.x
	}
	for i, k := range stats.Order(xs) {
		points[i] = c.points[k]
	}
	var levels []end
	var speeds []float64
	for i, p := range points {
		speeds = append(speeds, p.tps)
		if i+1 == len(points) || points[i+1].x != p.x {
			levels = append(levels, end{p.x, stats.Median(speeds), points[i+1-len(speeds) : i+1]})
			speeds = speeds[:0]
		}
	}
	return levels
}

func (s *source) reportDecline(rule depthRule, curves []curve) []doc.Finding {
	var worst decline
	var declining int
	for _, c := range curves {
		d, ok := c.decline()
		if !ok {
			continue
		}
		if declining == 0 || d.worseThan(worst) {
			worst = d
		}
		declining++
	}
	if declining == 0 {
		return nil
	}
	from, to, depth := worst.shallow, worst.deep, roughly
	f, where := s.report(rule.id, doc.Note, to.typical()), in(worst.label)
	if first := worst.points[0].at; first.Kind() == record.Progress {
		f.At = doc.RefTo(first)
		f.endAt(worst.points[len(worst.points)-1].at)
		where = " in " + worst.label
	}
	if worst.chosen {
		depth = human.Count
	}
	f.Values[doc.ValueFirstTPS] = from.tps
	f.Values[doc.ValueLastTPS] = to.tps
	f.title("%s is %s slower at %s tokens of context", rule.phase.title, human.WholePercent(min(1-1/worst.ratio(), 0.99)), depth(to.x))
	start := "at " + depth(from.x) + " tokens"
	if from.x == 0 {
		start = "with an empty context"
	}
	f.say("It goes from %s tok/s %s to %s%s.", human.Number(from.tps), start, human.Number(to.tps), where)
	switch {
	case worst.cliff:
		f.Severity, f.At = doc.Warning, doc.RefTo(to.points[0].at)
		f.citeRecord(from.points[0].at)
		f.advise(tips("Usually the context no longer fits in fast memory. If the depths ran in order, heat can look the same: run them in reverse to tell.", freeMemory...)...)
		f.say("That is a cliff, far more than the added context explains, and speed stays down beyond it.")
	case declining > 1 && declining == len(curves):
		f.say("Every setting declines, and this one most.")
	case declining > 1:
		f.say("Speed declines in %s of %s, and most in this one.", human.Count(declining), human.Plural(len(curves), "setting"))
	case len(curves) > 1:
		f.say("The other settings show no clear decline.")
	}
	return f.done()
}
