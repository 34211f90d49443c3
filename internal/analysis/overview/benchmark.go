package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A benchmark is runs that follow a plan, or a table of their results.
type benchmark struct {
	block   record.Rows // everything: warm-ups, discarded runs and the log's own summaries too
	rows    record.Rows // what the figures come from: measured runs, or else summaries
	aside   record.Rows // the block without its measured runs
	runs    bool        // which of the two
	design  dataset.Design
	context record.Rows // the whole input, for the events between the runs
}

// results are the fields that a benchmark may report, the most asked about first.
var results = []record.Field{
	record.DecodeTPS, record.PrefillTPS, record.OutputThroughput, record.InputThroughput, record.OverallTPS, record.TTFTS,
	record.MemoryBytes, record.PowerW, record.TPOTS, record.ITLS, record.TotalS, record.EnergyJ, record.DraftRate, record.TempC,
}

// newBenchmark reports false for runs that have no settings, which are shown one by one instead.
func newBenchmark(block, context record.Rows) (benchmark, bool) {
	b := benchmark{block: block, rows: measured(block), runs: true, context: context}
	if b.rows.Len() < block.Len() {
		b.aside = block.Where(func(r record.Row) bool { return !isMeasured(r) })
	}
	printed := printedResults(b.aside)
	hasSpread := slices.ContainsFunc(speeds, func(f record.Field) bool { return printed.Any(f.With(record.SD)) })
	if printed.Len() > 0 && (hasSpread || b.rows.Len() < printed.Len()) {
		b.rows, b.runs = printed, false
	}
	b.design = withHiddenSetting(dataset.Infer(b.rows), b.rows)
	return b, !b.runs || len(b.design.Settings) > 0
}

// withHiddenSetting adds the field that tells apart supposed repeats whose memory differs twofold.
// Memory is not noisy, so those are of different models, as where two small tables share their row names.
func withHiddenSetting(d dataset.Design, rows record.Rows) dataset.Design {
	const fewRows = 200
	if rows.Len() > fewRows || len(d.Settings) == 0 {
		return d
	}
	mixes := func(g record.Group) bool {
		memory := g.Rows.Nums(record.MemoryBytes)
		return len(memory) > 1 && slices.Max(memory) > 2*slices.Min(memory)
	}
	if !slices.ContainsFunc(d.Repeats(rows), mixes) {
		return d
	}
	names := rows.Names()
	for _, name := range names[:min(len(names), fewRows)] {
		if _, own := record.FieldNamed(name); own || record.Col(name).Of(rows.At(0)).Type() != record.Text {
			continue
		}
		finer := d
		finer.Settings = slices.Insert(slices.Clone(d.Settings), 0, dataset.Setting{Name: name, Title: dataset.Title(name), Levels: len(rows.GroupBy(name))})
		if !slices.ContainsFunc(finer.Repeats(rows), mixes) {
			return finer
		}
	}
	return d
}

func printedResults(block record.Rows) record.Rows {
	return block.Where(func(r record.Row) bool {
		return r.Kind() != record.Request && r.Kind() != record.Progress && r.Role() == record.Measured && isResult(r)
	})
}

const mostMeasures = 6

// resultsLabel is that of the count of a table's rows, which gives way to the figures of other parts.
const resultsLabel = "Results"

// resultFields orders the results. Where the number of streams was swept, what counts is their sum,
// and one stream's share of a batch's prefill means little.
func (b benchmark) resultFields() []record.Field {
	if _, swept := b.design.Setting(record.Concurrency.Name()); !swept {
		return results
	}
	first := []record.Field{record.OutputThroughput, record.DecodeTPS, record.InputThroughput}
	return append(first, slices.DeleteFunc(slices.Clone(results), func(f record.Field) bool {
		return slices.Contains(first, f) || f == record.PrefillTPS && b.rows.Any(record.InputThroughput)
	})...)
}

func hasResult(f record.Field) func(record.Row) bool {
	return func(r record.Row) bool { _, ok := centre(r, f); return ok }
}

// phasesApart reports whether the rows measure either prefill or decode, and never both.
func (b benchmark) phasesApart() bool {
	var reading, writing bool
	for r := range dataset.Sample(b.rows, 500).All() {
		reads := hasResult(record.PrefillTPS)(r) || hasResult(record.InputThroughput)(r)
		writes := hasResult(record.DecodeTPS)(r) || hasResult(record.OutputThroughput)(r)
		if reads && writes {
			return false
		}
		reading, writing = reading || reads, writing || writes
	}
	return reading && writing
}

// measures works out each result. Where the phases lie apart, each has a design of its own.
func (b benchmark) measures() []measure {
	var all []measure
	apart, design, groups := b.phasesApart(), b.design, b.design.Repeats(b.rows)
	for _, f := range b.resultFields() {
		if len(all) == mostMeasures || !mayHaveAny(b.rows, f) {
			continue
		}
		if apart {
			rows := b.rows.Where(hasResult(f))
			design = dataset.Infer(rows)
			groups = design.Repeats(rows)
		}
		if m := newMeasure(f, design, groups); len(m.cells) > 0 && !slices.ContainsFunc(all, m.repeats) {
			all = append(all, m)
		}
	}
	return all
}

// subjectAmong names a benchmark by whatever tells it from the others.
func (b benchmark) subjectAmong(all []benchmark) string {
	names := func(b benchmark) []string {
		kind := "Benchmark table"
		if b.runs {
			kind = "Benchmark runs"
		}
		return []string{kind, b.rows.At(0).Source(), b.rows.At(0).Format()}
	}
	own := names(b)
	for i, name := range own {
		if len(slices.DeleteFunc(slices.Clone(all), func(other benchmark) bool { return names(other)[i] != name })) == 1 {
			return name
		}
	}
	return own[1] + ", " + own[2]
}

func (b benchmark) part(subject string, findings []doc.Finding) part {
	measures := b.measures()
	if len(measures) == 0 {
		return part{}
	}
	colours := palette{}
	p := part{subject: subject, seen: tally{b.rows.Len(), "result"}, figures: b.figures(measures), sections: chartSections(measures, colours)}
	if b.runs {
		p.seen = tally{b.rows.Len(), "run"}
		p.sections = append(p.sections, b.steadiness(measures[0], colours, findings))
	}
	p.cards = b.constantsCard()
	p.sections = append(p.sections, doc.Section{Tables: b.tables(measures)})
	return p
}

func (b benchmark) figures(measures []measure) []doc.Figure {
	var figures []doc.Figure
	for _, m := range measures[:min(len(measures), 4)] {
		figures = append(figures, m.figure(b.runs))
	}
	if b.runs {
		note := leftOut(b.aside)
		if note == "" {
			note = "at " + human.Plural(len(measures[0].cells), "setting")
		}
		return append(figures, countFigure("Runs", b.rows.Len(), note))
	}
	note := ""
	if runs := b.rows.Nums(record.Runs); len(runs) == b.rows.Len() && slices.Min(runs) == slices.Max(runs) && runs[0] > 1 {
		note = "each of " + human.Plural(runs[0], "run")
	}
	return append(figures, countFigure(resultsLabel, b.rows.Len(), note))
}
