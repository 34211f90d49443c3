package findings

import (
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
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
	const endShare, leastDepth, leastRatio, leastCorrelation = 0.15, 1000, 1.2, 0.7
	d := decline{curve: c}
	if c.chosen {
		if d.shallow, d.deep, d.cliff = c.findCliff(); d.cliff {
			return d, true
		}
		d.shallow, d.deep = c.ends(0)
	} else {
		d.shallow, d.deep = c.ends(endShare)
	}
	if d.deep.x-d.shallow.x < leastDepth || d.ratio() < leastRatio {
		return d, false
	}
	// A token's time grows in proportion to the depth.
	var pairs correlation
	for _, p := range c.points {
		pairs.add(p.x-c.points[0].x, 1/p.tps-1/c.points[0].tps)
	}
	return d, pairs.r() >= leastCorrelation
}

// findCliff looks for a fall between neighbouring depths that lasts, and is well beyond
// what a token's time would grow if it were all attention.
func (c curve) findCliff() (before, after end, found bool) {
	const beyond, leastDepth = 1.5, 512
	levels := c.levels()
	var fastestDeeper float64
	for i := len(levels) - 1; i > 0; i-- {
		a, b := levels[i-1], levels[i]
		fastestDeeper = max(fastestDeeper, b.tps)
		// One point on either side could be a stray, or another model's.
		confirmed := (i > 1 || len(a.points) > 1) && (i+1 < len(levels) || len(b.points) > 1)
		if confirmed && a.x >= leastDepth && a.tps*a.x >= beyond*fastestDeeper*b.x {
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
		if speeds = append(speeds, p.tps); i+1 == len(points) || points[i+1].x != p.x {
			levels, speeds = append(levels, end{p.x, stats.Median(speeds), points[i+1-len(speeds) : i+1]}), speeds[:0]
		}
	}
	return levels
}

func (s *source) reportDecline(rule depthRule, curves []curve) []doc.Finding {
	var worst decline
	var declining int
	for _, c := range curves {
		if d, ok := c.decline(); ok {
			if declining++; declining == 1 || d.worseThan(worst) {
				worst = d
			}
		}
	}
	if declining == 0 {
		return nil
	}
	from, to, depth := worst.shallow, worst.deep, roughly
	f, where := s.report(rule.id, doc.Note, to.typical()), in(worst.label)
	if first := worst.points[0].at; first.Kind() == record.Progress {
		f.At.Line, f.EndLine, where = first.Line(), worst.points[len(worst.points)-1].at.Line(), " in "+worst.label
	}
	if u := to.points[0].at.Setup(); u != nil && u.FlashAttention == "on" {
		f.Advice = adviceFor(rule.id, anyEngine)
	}
	if worst.chosen {
		depth = human.Count
	}
	f.Values["first_tps"], f.Values["last_tps"] = from.tps, to.tps
	f.title("%s is %s slower at %s tokens of context", rule.phase, wholePercent(min(1-1/worst.ratio(), 0.99)), depth(to.x))
	start := "at " + depth(from.x) + " tokens"
	if from.x == 0 {
		start = "with an empty context"
	}
	f.say("It goes from %s tok/s %s to %s%s.", human.Number(from.tps), start, human.Number(to.tps), where)
	switch at := to.points[0].at; {
	case worst.cliff:
		f.Severity, f.At.Line, f.Advice = doc.Warning, at.Line(), adviceFor("cliff", s.engineOf(at))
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
