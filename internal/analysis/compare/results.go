package compare

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// A sideResult is one side against the baseline.
type sideResult struct {
	index    int
	side     side
	settings []settingResult
	overall  ratioRange
	closing  Row // the verdict over all settings

	companions map[record.Field]ratioRange
	// working is the ratio of the time in prefill and decode alone.
	working ratioRange
	// workGaps words the sizes in which the two sides' work differed.
	workGaps []string
}

// A settingResult is a side against the baseline at one setting.
type settingResult struct {
	Row
	difference
	setting    setting
	side, base dataset.Estimate
	// equalised lists the conditions that were held equal, for a server's requests.
	equalised []record.Field
}

// A ratioRange sums up the ratios at the matched settings.
type ratioRange struct {
	ratio, least, most float64 // ratio is the geometric mean
	count              int
	bySetting          map[string]float64 // by dataset.KeyText
}

func rangeOf(ratios []float64) ratioRange {
	s := stats.Summarise(ratios)
	return ratioRange{ratio: stats.GeoMean(ratios), least: s.Min, most: s.Max, count: len(ratios)}
}

func (s *comparison) compareSides() {
	for i, c := range s.settings {
		s.settings[i].estimates = mapped(c.runs, func(runs record.Rows) dataset.Estimate { return dataset.EstimateOf(runs, s.value) })
	}
	for i, side := range s.sides {
		d := sideResult{index: i, side: side, companions: map[record.Field]ratioRange{}}
		for _, c := range s.settings {
			if i != s.base && c.has(i) && c.has(s.base) {
				d.settings = append(d.settings, s.compareAt(c, i))
			}
		}
		if len(d.settings) > 0 {
			s.judgeSettings(d.settings)
			s.judgeOverall(&d)
			d.workGaps = s.workGaps(d)
			s.results = append(s.results, d)
		}
	}
	s.setupDifferences = s.findSetupDifferences()
}

func (s *comparison) compareAt(c setting, side int) settingResult {
	b := settingResult{setting: c, side: c.estimates[side], base: c.estimates[s.base]}
	b.Row = Row{
		Key: c.key, Side: s.sides[side].name(),
		N: int(b.side.Moments().N), Median: b.side.Median, BaseN: int(b.base.Moments().N), BaseMedian: b.base.Median,
	}
	if !s.isSerial() {
		b.difference = repeatsDifference(b.side, b.base)
		return b
	}
	b.difference = difference{ratio: ratioOf(b.Median, b.BaseMedian), noise: pooledNoise(b.side.Moments(), b.base.Moments())}
	if shift, ok := s.serialShift(c.runs[side], c.runs[s.base], s.value); ok && b.ratio.Present() {
		b.difference = b.testedBy(shift.Estimate)
		b.equalised = shift.conditions
		if len(b.equalised) > 0 {
			b.Median = b.BaseMedian * math.Exp(shift.Value)
			b.ratio = ratioOf(b.Median, b.BaseMedian)
		}
	}
	return b
}

// judgeSettings gives one side's settings their verdicts, correcting for how many were tested.
func (s *comparison) judgeSettings(results []settingResult) {
	ps := make([]float64, len(results))
	for i, b := range results {
		ps[i] = 1
		if p, tested := b.p.Num(); tested {
			ps[i] = p
		}
	}
	for i, level := range stats.HolmLevels(ps, alpha) {
		b := &results[i]
		b.judge(&b.Row, level, s.better)
		if b.Verdict != Unsure {
			continue
		}
		fewest := fewestRanked(level)
		if s.isSerial() {
			fewest = stats.IntervalRuns
		} else if b.side.Printed.N > 0 {
			fewest = 2
		}
		b.RunsNeeded = max(b.runsNeeded(level, fewest), min(b.N, b.BaseN)+1)
	}
}

const (
	// fewestPairs is the fewest settings that are tested as pairs.
	fewestPairs = 3
	// sharedDrift is the error, as a share, that all the settings of one sitting have in common.
	sharedDrift = 0.004
)

// judgeOverall bounds the geometric mean in two ways, and takes the narrower: by a t-test of the settings
// as pairs, which needs no repeats, and by the settings' own intervals, which need few settings.
func (s *comparison) judgeOverall(d *sideResult) {
	var parts []difference
	var ratios []float64
	for _, b := range d.settings {
		if ratio, ok := b.Ratio.Num(); ok {
			parts, ratios = append(parts, b.difference), append(ratios, ratio)
		}
	}
	d.overall = rangeOf(ratios)
	d.closing = Row{Side: d.side.name(), Geomean: true, Settings: len(parts), Verdict: Unsure}
	if len(parts) == 0 {
		return
	}
	overall := meanDifference(parts, d.overall.ratio)
	if len(parts) >= fewestPairs {
		paired := difference{ratio: overall.ratio}.testedBy(stats.MeanOf(mapped(ratios, math.Log)).Widened(sharedDrift))
		low, high, bounded := overall.interval(alpha)
		if pairedLow, pairedHigh, _ := paired.interval(alpha); !bounded || pairedHigh-pairedLow < high-low {
			overall = paired
		}
	}
	if len(d.settings) == 1 {
		d.closing.Median, d.closing.BaseMedian = d.settings[0].Median, d.settings[0].BaseMedian
	}
	overall.judge(&d.closing, alpha, s.better)
}

// meanDifference bounds a geometric mean by the mean of its parts' bounds, each at a level that lets them all hold together.
func meanDifference(parts []difference, ratio float64) difference {
	if len(parts) == 1 {
		return parts[0]
	}
	n := float64(len(parts))
	return difference{
		ratio:   record.Num(ratio),
		fewRuns: slices.ContainsFunc(parts, func(d difference) bool { return d.fewRuns }),
		bounds: func(alpha float64) (low, high float64, ok bool) {
			for _, d := range parts {
				l, h, bounded := d.interval(alpha / n)
				if !bounded {
					return 0, 0, false
				}
				low, high = low+l/n, high+h/n
			}
			return low, high, true
		},
	}
}

func (d sideResult) count(v Verdict) int {
	n := 0
	for _, b := range d.settings {
		if b.Verdict == v {
			n++
		}
	}
	return n
}

// gain turns a ratio so that above 1 is better.
func (s *comparison) gain(ratio float64) float64 {
	if s.better == record.LessIsBetter {
		return 1 / ratio
	}
	return ratio
}
