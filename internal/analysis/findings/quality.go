package findings

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func notMeasured(s *source) []doc.Finding {
	rows := s.completed.Having(record.SetAside)
	if rows.Len() == 0 {
		rows = s.summaries.Having(record.SetAside)
	}
	n := rows.Sum(record.SetAside)
	if n == 0 {
		return nil
	}
	f := s.report("not-measured", doc.Note, rows.At(0))
	f.Values["count"] = n
	f.title("%s set aside as meaningless", were(int(n), "printed rate"))
	oneToken := rows.Where(func(r record.Row) bool { return r.Or(record.OutputTokens, 2) < 2 }).Len()
	if oneToken > 0 {
		f.Values["decode_count"] = float64(oneToken)
		f.say("%s generated at most one token. That comes out of prefill, so no decoding was timed.", human.Plural(oneToken, "run"))
	}
	if oneToken < rows.Len() {
		f.say("%s printed a rate for a phase that did no work, as when a prompt is cached or nothing is generated.", human.Plural(rows.Len()-oneToken, "run"))
	}
	f.say("No figure or chart uses those rates.")
	return f.done()
}

// noSpeeds tells the reader of a server's access log why it shows no tokens a second.
func noSpeeds(s *source) []doc.Finding {
	speeds := []record.Field{record.PrefillTPS, record.DecodeTPS, record.OverallTPS, record.OutputThroughput, record.OutputTokens}
	if s.filtered || !s.design.Traffic || !s.completed.Any(record.TotalS) || slices.ContainsFunc(speeds, s.table.Has) {
		return nil
	}
	f := s.report("no-speeds", doc.Note, s.completed.At(0))
	f.title("This log has times, but no speeds")
	f.say("It tells how long each request took, and not how many tokens it had.")
	return f.done()
}

func excluded(s *source) []doc.Finding {
	warmups, discarded := s.warmups.Len(), s.discarded.Len()
	var parts []string
	var first record.Row
	if discarded > 0 {
		parts, first = append(parts, human.Plural(discarded, "discarded run")), s.discarded.At(0)
	}
	if warmups > 0 {
		parts, first = slices.Insert(parts, 0, human.Plural(warmups, "warm-up run")), s.warmups.At(0)
	}
	if len(parts) == 0 {
		return nil
	}
	f := s.report("excluded", doc.Note, first)
	f.Values["warmup"], f.Values["discarded"] = float64(warmups), float64(discarded)
	f.title("Left out: %s", human.List(parts))
	f.say("They are marked as such. The figures use the other %s.", human.Plural(s.completed.Len(), "run"))
	return f.done()
}

// timings are the fields of which a log needs one to say anything about speed.
var timings = []record.Field{
	record.PrefillTPS, record.DecodeTPS, record.OverallTPS, record.InputThroughput, record.OutputThroughput,
	record.PrefillS, record.DecodeS, record.TotalS, record.TTFTS, record.TPOTS, record.ITLS, record.AverageTPS,
}

var sensorFormats = []string{"nvidia-smi", "powermetrics"}

func noMeasurements(s *source) []doc.Finding {
	known := slices.IndexFunc(s.table.Formats, func(c record.Claim) bool {
		return !dataset.IsGeneralFormat(c.Format) && !slices.Contains(sensorFormats, c.Format)
	})
	if known < 0 || s.filtered || s.hasTimings() {
		return nil
	}
	format, line := s.table.Formats[known].Format, 1
	if s.intervals.Len() > 0 {
		line = s.intervals.At(0).Line()
	} else if len(s.setups) > 0 {
		line = max(s.setups[0].Line, 1)
	}
	f := s.reportLine("no-measurements", doc.Warning, line, engineOfFormat(format))
	f.Advice = cmp.Or(toolAdvice[f.ID][format], f.Advice)
	f.title("This log has no timings")
	if s.intervals.Len() > 0 {
		f.title("The server had no traffic")
		f.say("All %s show zero throughput, so there is no speed to report.", human.Plural(s.intervals.Len(), "window"))
	} else {
		f.say("It was read as %s, but no request or test in it printed a speed.", format)
	}
	return f.done()
}

func (s *source) hasTimings() bool {
	var present []record.Field
	for _, f := range timings {
		for stat := record.Mean; stat <= record.Max; stat++ {
			if s.table.Has(f.With(stat)) {
				present = append(present, f.With(stat))
			}
		}
	}
	if len(present) == 0 {
		return false
	}
	for r := range s.rows.All() {
		if r.Kind() != record.Event && slices.ContainsFunc(present, func(f record.Field) bool { return r.Or(f, 0) > 0 }) {
			return true
		}
	}
	return false
}
