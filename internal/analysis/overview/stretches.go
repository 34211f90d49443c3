package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A stretch is a run of one engine's windows with no long pause between them.
type stretch struct {
	name           string
	windows        record.Rows
	lengths, rates []float64 // of those that generated tokens
}

// longestLull is the most seconds of idleness inside one busy period.
const longestLull = 45

func (b busy) stretches() []stretch {
	var all []stretch
	for i, w := range b.working {
		from := 0
		for k := 1; k <= w.len(); k++ {
			if k < w.len() {
				pause := w.row(int32(k)).Or(record.TimeS, 0) - w.row(int32(k-1)).Or(record.TimeS, 0) - w.xs[k]
				if pause >= -w.xs[k] && pause <= longestLull {
					continue
				}
			}
			all = append(all, stretch{b.subsets[i].name, w.rows.Slice(int(w.at[from]), int(w.at[k-1])+1), w.xs[from:k], w.ys[from:k]})
			from = k
		}
	}
	return all
}

func (s stretch) seconds() (float64, bool) {
	last, ok := s.windows.At(s.windows.Len() - 1).Num(record.TimeS)
	start, _ := s.start()
	return last - start, ok && last > start
}

func (s stretch) start() (float64, bool) {
	end, ok := s.windows.At(0).Num(record.TimeS)
	return end - s.lengths[0], ok
}

func (b busy) stretchTable() []doc.Table {
	most := func(title string, f record.Field) column[stretch] {
		return numberColumn(title, f.Unit(), func(s stretch) (float64, bool) { _, v, ok := dataset.Peak(s.windows, f); return v, ok })
	}
	all := b.stretches()
	return tableOf("Busy periods", "period", all, len(all), func(s stretch) doc.Ref { return doc.RefTo(s.windows.At(0)) },
		textColumn("Engine", func(s stretch) string { return s.name }),
		clockColumn("Start", func(s stretch) (float64, bool) { t, ok := s.start(); return max(t, 0), ok }),
		numberColumn("Length", record.Seconds, stretch.seconds),
		numberColumn("Mean output", record.TokensPerSecond, func(s stretch) (float64, bool) { return meanRate(s.lengths, s.rates), true }),
		numberColumn("Peak output", record.TokensPerSecond, func(s stretch) (float64, bool) { return slices.Max(s.rates), true }),
		most("Most running", record.Running), most("Most waiting", record.Waiting), most("Fullest KV cache", record.KVUsage))
}
