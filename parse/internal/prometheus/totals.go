package prometheus

import (
	"maps"
	"math"
	"slices"

	"tokscope/internal/model/record"
)

// totals are the counters and histograms of one engine.
type totals struct {
	counts     [counterCount]float64
	has        [counterCount]bool
	histograms map[int]*histogram // by index in histograms
}

type histogram struct {
	sum, count float64
	buckets    map[float64]float64 // how many values were at most each bound
}

func (t *totals) histogram(i int) *histogram {
	if t.histograms == nil {
		t.histograms = map[int]*histogram{}
	}
	if t.histograms[i] == nil {
		t.histograms[i] = &histogram{buckets: map[float64]float64{}}
	}
	return t.histograms[i]
}

// since returns what was added after an earlier scrape. It is false if a total has fallen, as after a restart.
func (t totals) since(earlier totals) (added totals, ok bool) {
	for c := range counterCount {
		added.counts[c], added.has[c] = t.counts[c]-earlier.counts[c], t.has[c] && earlier.has[c]
		if added.has[c] && added.counts[c] < 0 {
			return added, false
		}
	}
	for i, now := range t.histograms {
		before := earlier.histograms[i]
		if before == nil {
			continue
		}
		if now.count > 0 && now.count < before.count {
			return added, false
		}
		h := added.histogram(i)
		h.sum, h.count = now.sum-before.sum, now.count-before.count
		for bound, n := range now.buckets {
			h.buckets[bound] = n - before.buckets[bound]
		}
	}
	return added, true
}

func (t totals) count(c counter) float64 {
	if !t.has[c] {
		return math.NaN()
	}
	return t.counts[c]
}

// fill gives a record the means and percentiles. A quotient of nothing is not finite, and so is left out.
func (t totals) fill(d *record.Draft) {
	d.Set(record.PrefillTPS, t.count(promptTokens)/t.count(promptSeconds))
	d.Set(record.DecodeTPS, t.count(outputTokens)/t.count(outputSeconds))
	d.Set(record.CacheHitRate, t.count(prefixHits)/t.count(prefixQueries))
	for i, metric := range histograms {
		h := t.histograms[i]
		if h == nil || h.count <= 0 || h.sum <= 0 {
			continue
		}
		d.Set(metric.field, h.sum/h.count)
		d.Set(metric.field.With(record.Median), h.quantile(0.5))
		d.Set(metric.field.With(record.P95), h.quantile(0.95))
		d.Set(metric.field.With(record.P99), h.quantile(0.99))
		if metric.field == record.TTFTS && d.Kind == record.Summary {
			d.Set(record.Runs, h.count)
		}
	}
}

func (t totals) fillDrafts(d *record.Draft) {
	if t.count(draftTokens) > 0 {
		d.Set(record.DraftTokens, t.count(draftTokens))
		d.Set(record.DraftAccepted, t.count(acceptedTokens))
	}
}

// quantile interpolates within a bucket, as Prometheus does. Past the last finite bound it is unknown.
func (h *histogram) quantile(q float64) float64 {
	rank := q * h.count
	var lower, below float64
	for _, bound := range slices.Sorted(maps.Keys(h.buckets)) {
		n := h.buckets[bound]
		if n >= rank {
			return lower + (bound-lower)*(rank-below)/(n-below)
		}
		lower, below = bound, n
	}
	return math.NaN()
}
