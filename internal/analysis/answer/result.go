package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func result(label, format string, args ...any) doc.Answer {
	return doc.Answer{Verdict: doc.Result, Label: label, Text: fmt.Sprintf(format, args...)}
}

// resultFields are what a benchmark may measure, the most telling first.
var resultFields = []record.Field{
	record.DecodeTPS, record.OutputThroughput, record.OverallTPS, record.PrefillTPS, record.InputThroughput,
	record.TTFTS, record.TPOTS, record.TotalS,
}

// throughputFirst is resultFields for a test of many streams.
var throughputFirst = append([]record.Field{record.OutputThroughput}, resultFields...)

// speeds writes the two chief headline figures, as in "decode speed was 65.8 tok/s and prefill speed 2,877 tok/s".
func (in Input) speeds() string {
	const most = 2
	var parts []string
	for _, f := range resultFields {
		figure := in.figure(f)
		if figure == "" || len(parts) == most {
			continue
		}
		if len(parts) == 0 {
			figure = "was " + figure
		}
		parts = append(parts, dataset.Term(f.Name())+" "+figure)
	}
	return human.List(parts)
}

func (in Input) singleResult() doc.Answer {
	speeds := in.speeds()
	if speeds == "" {
		return doc.Answer{}
	}
	return result("Benchmark", "The %s.", speeds)
}

// A setting is one combination of a benchmark's settings, with its result.
type setting struct {
	label  string
	runs   record.Rows
	isSize bool // the settings differ only in the amount of work
	dataset.Estimate
}

// ranked returns the settings that have a result in a field, the best first.
func ranked(g *dataset.Group, f record.Field) []setting {
	g = g.Where(func(r record.Row) bool { return dataset.HasCentre(r, f) })
	onlySizes := !slices.ContainsFunc(g.Design().Settings, func(s dataset.Setting) bool { return !s.IsSize() })
	var settings []setting
	for _, repeats := range g.Repeats() {
		if e := dataset.EstimateOf(repeats.Rows, f.Name()); e.N > 0 {
			settings = append(settings, setting{dataset.KeyLabel(g.Design().Names(), repeats.Key), repeats.Rows, onlySizes, e})
		}
	}
	slices.SortStableFunc(settings, func(a, b setting) int { return cmp.Compare(b.Median, a.Median) })
	if better, _ := dataset.Better(f.Name()); better == record.LessIsBetter {
		slices.Reverse(settings)
	}
	return settings
}

// chiefResult ranks the settings by the first of some fields that the runs have.
func chiefResult(g *dataset.Group, fields []record.Field) (record.Field, []setting) {
	for _, f := range fields {
		if !g.Runs.MayHave(f) && !g.Runs.MayHave(f.With(record.Median)) {
			continue
		}
		if settings := ranked(g, f); len(settings) > 0 {
			return f, settings
		}
	}
	return 0, nil
}

func (in Input) benchmarkResult(g *dataset.Group) doc.Answer {
	fields := resultFields
	if _, isSwept := g.Design().Setting(record.Concurrency.Name()); isSwept {
		fields = throughputFirst
	}
	f, settings := chiefResult(g, fields)
	if len(settings) == 0 {
		return doc.Answer{}
	}
	if len(settings) > 1 {
		return bestSetting("Benchmark", f, settings)
	}
	if a := in.singleResult(); a.Text != "" && g.Design().Names() == nil {
		return a
	}
	a := result("Benchmark", "The %s was %s.", dataset.Term(f.Name()), human.In(f.Unit(), settings[0].Median))
	if prefill := ranked(g, record.PrefillTPS); f != record.PrefillTPS && len(prefill) > 0 && !in.doubtsPrefill() {
		say(&a, "Prefill ran at "+human.In(record.TokensPerSecond, prefill[0].Median)+bestOf(prefill)+".")
	}
	return a
}

func bestOf(settings []setting) string {
	if len(settings) == 1 {
		return ""
	}
	return " at best, with " + settings[0].label
}

// levelRatio is the difference between a sweep's ends under which its result is called steady.
const levelRatio = 1.03

func bestSetting(label string, f record.Field, settings []setting) doc.Answer {
	best, worst := settings[0], settings[len(settings)-1]
	term, bestValue, worstValue := dataset.Term(f.Name()), human.In(f.Unit(), best.Median), human.In(f.Unit(), worst.Median)
	var a doc.Answer
	switch {
	case best.isSize && max(best.Median, worst.Median) < levelRatio*min(best.Median, worst.Median):
		a = result(label, "The %s is steady at %s, over %s.", term, bestValue, human.Plural(len(settings), "test"))
	case best.isSize && f != record.OutputThroughput:
		a = result(label, "The %s goes from %s with %s to %s with %s.", term, bestValue, best.label, worstValue, worst.label)
	default:
		a = result(label, "The fastest of %s is %s; its %s is %s.", human.Plural(len(settings), "result"), best.label, term, bestValue)
		a.Detail = fmt.Sprintf("The slowest is %s, with %s.", worst.label, worstValue)
	}
	a.At = best.At
	return a
}

func loadTestResult(g *dataset.Group) doc.Answer {
	f, settings := chiefResult(g, throughputFirst)
	if len(settings) == 0 {
		return doc.Answer{}
	}
	best := settings[0]
	if len(settings) == 1 && best.runs.At(0).Kind() == record.Summary && best.Max >= contrastRatio*best.Min {
		return result("Load test", "%s, whose loads the log does not give, range in %s from %s to %s.", human.Plural(best.N, "test"),
			dataset.Term(f.Name()), human.In(f.Unit(), best.Min), human.In(f.Unit(), best.Max))
	}
	var latencies []string
	for _, latency := range []struct {
		name  string
		field record.Field
	}{{"TTFT", record.TTFTS}, {"TPOT", record.TPOTS}} {
		if e := dataset.EstimateOf(best.runs, latency.field.Name()); e.N > 0 && latency.field != f {
			statistic := "a mean "
			if !best.runs.Any(latency.field) {
				statistic = "a median "
			}
			latencies = append(latencies, statistic+latency.name+" of "+human.Seconds(e.Median))
		}
	}
	if len(settings) > 1 {
		a := bestSetting("Load test", f, settings)
		if len(latencies) > 0 {
			a.Detail = strings.TrimSpace("The fastest comes with " + human.List(latencies) + ". " + a.Detail)
		}
		return a
	}
	text := "The " + dataset.Term(f.Name()) + " was " + human.In(f.Unit(), best.Median)
	if streams := best.runs.At(0).Or(record.Concurrency, 0); streams > 1 {
		text += " for " + human.Plural(streams, "request") + " at once"
	}
	if len(latencies) > 0 {
		text += ", with " + human.List(latencies)
	}
	return result("Load test", "%s.", text)
}
