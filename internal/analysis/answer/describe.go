package answer

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/usage"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// describe says what ran, for a log in which nothing went wrong.
func (in Input) describe() doc.Answer {
	for _, g := range in.Dataset.Groups() {
		var a doc.Answer
		switch g.Kind {
		case dataset.LoadTest:
			a = loadTestResult(g)
		case dataset.Report:
			a = in.singleResult()
		case dataset.Benchmark:
			a = in.benchmarkResult(g)
		case dataset.Windows:
			a = in.describeWindows(g)
		case dataset.Traffic:
			a = in.describeRequests(g)
		case dataset.Readings:
			a = in.describeReadings(g)
		}
		if a.Text != "" {
			say(&a, otherWork(g, in.Dataset.Groups()))
			say(&a, in.remarks(func(f doc.Finding) bool { return f.ID == doc.IDEnergy })...)
			return a
		}
	}
	if i := slices.IndexFunc(in.Findings, func(f doc.Finding) bool { return f.ID == doc.IDNoMeasurements }); i >= 0 {
		a := restingOn(in.Findings[i])
		a.Verdict, a.Label = doc.Unjudged, "No timings"
		return a
	}
	if in.Dataset.Filtered() && in.Dataset.Matched.Len() == 0 {
		return doc.Answer{Verdict: doc.Unjudged, Label: "Nothing shown", Text: "No record passes the filter."}
	}
	if dataset.IsInference(in.Dataset.All) {
		return unjudged("No problem was found, and there is no speed to judge.")
	}
	a := unjudged("This log could not be judged: nothing in it was understood as a speed, a sensor's reading or an error.")
	a.Label = "Not understood"
	if len(in.Sources) == 1 {
		a.Detail = in.Sources[0].Notice
	}
	return a
}

func unjudged(format string, args ...any) doc.Answer {
	return doc.Answer{Verdict: doc.Unjudged, Label: "Speed not judged", Text: fmt.Sprintf(format, args...)}
}

// figure returns the first headline figure of a field, with its unit and what it is of, or "".
func (in Input) figure(f record.Field) string {
	if f == record.PrefillTPS && in.doubtsPrefill() {
		return ""
	}
	var texts []string
	for _, figure := range in.Figures {
		if figure.Field != f {
			continue
		}
		text := human.Join(" ", figure.Value, figure.Unit)
		if figure.Subject != "" {
			text += " for " + dataset.Clip(figure.Subject)
		}
		texts = append(texts, text)
	}
	return human.List(texts)
}

func (in Input) doubtsPrefill() bool {
	return slices.ContainsFunc(in.Findings, func(f doc.Finding) bool { return f.ID == doc.IDCachedPrefill })
}

const (
	// From fewestSteady requests, speeds are steady if they lie within steadyRatio, leaving out steadyTrim of them at each end.
	fewestSteady, steadyRatio, steadyTrim = 3, 1.15, 0.1
	// fewestWindows is how many throughput lines it takes to measure a speed.
	fewestWindows = 3
)

func (in Input) describeRequests(g *dataset.Group) doc.Answer {
	count := human.Plural(g.Completed.Len(), "request")
	if g.Rows.OfKind(record.Request).Len() == 1 {
		count = "The request"
	}
	decode, prefill := in.figure(record.DecodeTPS), in.figure(record.PrefillTPS)
	var a doc.Answer
	switch speeds := g.Completed.Nums(record.DecodeTPS); {
	case g.Completed.Len() == 0 && decode+prefill == "":
		return a
	case g.Completed.Len() == 0:
		a = unjudged("No request completed in this log. Until then, %s.", in.speeds())
	case decode != "" && isSteady(speeds):
		a = unjudged("%s decoded at a steady %s%s.", count, decode, in.noErrors(g))
	case decode != "":
		a = unjudged("%s decoded at %s%s.", count, decode, in.noErrors(g))
	case prefill != "" && g.Completed.Len() == 1:
		a = unjudged("%s read its prompt at %s%s.", count, prefill, in.noErrors(g))
	case prefill != "":
		a = unjudged("%s read their prompts at %s%s.", count, prefill, in.noErrors(g))
	case in.figure(record.TotalS) != "" && g.Completed.Len() == 1:
		a = unjudged("%s took %s%s.", count, in.figure(record.TotalS), in.noErrors(g))
	case in.figure(record.TotalS) != "":
		a = unjudged("%s took a median of %s%s.", count, in.figure(record.TotalS), in.noErrors(g))
	default:
		a = unjudged("%s completed%s.", count, in.noErrors(g))
	}
	if uneven := unevenRequests(g.Completed); uneven != "" {
		a.Text, a.Detail = uneven, a.Text
		a.At = doc.RefTo(g.Completed.At(0))
	}
	if i := slices.IndexFunc(in.Findings, func(f doc.Finding) bool { return f.ID == doc.IDNoSpeeds || f.ID == doc.IDNoMeasurements }); i >= 0 {
		say(&a, sentence(in.Findings[i].Title))
		a.Advice, a.Options, a.Finding = in.Findings[i].Advice, in.Findings[i].Options, in.Findings[i].ID
	}
	return a
}

func isSteady(speeds []float64) bool {
	q := stats.Quantiles(speeds, steadyTrim, 1-steadyTrim)
	return len(speeds) >= fewestSteady && q[1] <= steadyRatio*q[0]
}

// noErrors writes ", with no errors" where the log shows that.
func (in Input) noErrors(g *dataset.Group) string {
	isError := func(level record.Value) bool { return level.String() == record.Error }
	if g.Failed.Len()+g.Unfinished.Len() > 0 || in.Dataset.All.OfKind(record.Event).Matching(record.Level.Name(), isError).Len() > 0 || unread(in.Sources) != "" {
		return ""
	}
	return ", with no errors"
}

func (in Input) describeWindows(g *dataset.Group) doc.Answer {
	var work []string
	if output := in.figure(record.OutputThroughput); output != "" {
		work = append(work, "generated "+output)
	}
	if input := in.figure(record.InputThroughput); input != "" {
		work = append(work, "read prompts at "+input)
	}
	if len(work) == 0 {
		return doc.Answer{}
	}
	load := ""
	peaks := usage.Of(in.Dataset, in.Dataset.Deployments()...)
	if running, _ := peaks.Running.Num(); running > 1 {
		load = ", for up to " + human.Plural(running, "request") + " at once"
	}
	a := unjudged("The server %s while busy%s.", human.List(work), load)
	busy := g.Intervals.Where(func(r record.Row) bool { return r.Or(record.OutputThroughput, 0)+r.Or(record.InputThroughput, 0) > 0 })
	if busy.Len() < fewestWindows {
		say(&a, "That rests on "+human.Plural(busy.Len(), "throughput line")+" and may count idle time, so it is no measure of speed.")
	}
	if full, _ := peaks.KVUsage.Num(); full > 0 {
		say(&a, "The KV cache was at most "+human.Percent(full)+" full.")
	}
	if waiting, known := peaks.Waiting.Num(); waiting > 0 {
		say(&a, "Up to "+human.Plural(waiting, "request")+" waited, never for long.")
	} else if known {
		say(&a, "No request had to wait.")
	}
	return a
}

func (in Input) describeReadings(g *dataset.Group) doc.Answer {
	var peaks []string
	verb := " peaked at "
	for _, f := range []record.Field{record.PowerW, record.TempC, record.GPUUtil, record.MemoryBytes} {
		if _, most, _ := dataset.Peak(g.Samples, f); most > 0 {
			peaks = append(peaks, dataset.Term(f.Name())+verb+human.In(f.Unit(), most))
			verb = " at "
		}
	}
	if len(peaks) == 0 {
		return doc.Answer{}
	}
	a := unjudged("In %s, %s.", human.Plural(g.Samples.Len(), "sample"), human.List(peaks))
	if devices := len(g.Samples.GroupBy(record.Series.Name())); devices > 1 {
		a.Detail = "Each peak is that of one of the " + human.Plural(devices, "device") + "."
	}
	a.Label = "Sensor readings"
	a.Advice = "Add the engine's log of the same time, to see these beside its speed."
	return a
}

// unclearSpeed returns the name of a speed of tokens that the user must explain, in a log that has nothing else to judge. Else it returns "".
func (in Input) unclearSpeed() string {
	for _, s := range in.Sources {
		for _, m := range s.Meanings {
			if m.Doubt == record.WhichSpeed && m.Unit == human.Symbol(record.TokensPerSecond) && !dataset.IsInference(in.Dataset.All) {
				return m.Name
			}
		}
	}
	return ""
}
