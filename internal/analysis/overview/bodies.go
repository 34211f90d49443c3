package overview

import (
	"slices"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

var (
	speeds    = []record.Field{record.DecodeTPS, record.PrefillTPS, record.OutputThroughput, record.InputThroughput, record.OverallTPS}
	latencies = []record.Field{record.TTFTS, record.TPOTS, record.ITLS, record.TotalS}
	readings  = []record.Field{record.PowerW, record.TempC, record.ClockMHz, record.MemoryBytes, record.GPUUtil}
	centres   = []record.Stat{record.Mean, record.Median}
)

// bodies are the records, sorted by the Overview that suits them.
type bodies struct {
	traffic    record.Rows   // requests that follow no plan, with their progress points
	reports    []record.Rows // runs and meters, in sections
	benchmarks []benchmark
	loadTests  record.Rows // their results, and their requests where listed
	windows    record.Rows
	samples    record.Rows
	notes      []string
}

// A block is the requests and summaries that one format read from one source.
// Records from different blocks have different columns, and are merged only with care.
type block struct {
	table  *record.Table
	format string
}

func blockOf(r record.Row) block { return block{r.Table(), r.Format()} }

// A pile collects the blocks that will be shown together.
type pile struct {
	blocks []block
	rows   record.Rows // of the first
}

func (p *pile) add(rows record.Rows) {
	if p.blocks = append(p.blocks, blockOf(rows.At(0))); len(p.blocks) == 1 {
		p.rows = rows
	}
}

// from picks the pile's records out of all.
func (p *pile) from(all record.Rows) record.Rows {
	if len(p.blocks) <= 1 {
		return p.rows
	}
	wanted := map[block]bool{}
	for _, b := range p.blocks {
		wanted[b] = true
	}
	var last block
	var keep bool
	return all.Where(func(r record.Row) bool {
		if b := blockOf(r); b != last {
			last, keep = b, wanted[b]
		}
		return keep
	})
}

func sortOut(rows record.Rows) bodies {
	b := bodies{windows: rows.OfKind(record.Interval), samples: rows.OfKind(record.Sample)}
	work := workIn(rows)
	var traffic, loadTests pile
	var planned []*pile
	blocks := blocksOf(work)
	for _, g := range blocks {
		switch summaries := g.OfKind(record.Summary); {
		case len(blocks) > 1 && summaries.Len() == 0 && echoes(g, blocks):
			b.notes = append(b.notes, "Left out of "+g.At(0).Source()+", so that no request counts twice: "+
				human.Plural(g.Len(), "access line")+" with only a total time.")
		case closesTable(g, blocks):
			b.notes = append(b.notes, "The timing block at line "+strconv.Itoa(g.At(0).Line())+" of "+g.At(0).Source()+
				" adds up the whole benchmark, and is left out.")
		case anyOf(summaries, isLoadTest):
			loadTests.add(g)
		case inSections(g):
			b.reports = append(b.reports, g)
		case summaries.Len() == 0 && isTraffic(g):
			traffic.add(g)
		default:
			i := slices.IndexFunc(planned, func(p *pile) bool { return alike(p.rows, g) })
			if i < 0 {
				i, planned = len(planned), append(planned, &pile{})
			}
			planned[i].add(g)
		}
	}
	for _, p := range planned {
		if bench, ok := newBenchmark(p.from(work), rows); ok {
			b.benchmarks = append(b.benchmarks, bench)
		} else if len(traffic.blocks) == 0 {
			traffic = *p
		} else {
			traffic.blocks = append(traffic.blocks, p.blocks...)
		}
	}
	b.loadTests, b.traffic = loadTests.from(work), traffic.from(work)
	return b
}

// workIn returns the requests with their progress points, and the results.
func workIn(rows record.Rows) record.Rows {
	hasMore := func(t *record.Table) bool {
		return t.Count(record.Request)+t.Count(record.Progress)+t.Count(record.Summary) < t.Len()
	}
	if !slices.ContainsFunc(rows.Tables(), hasMore) {
		return rows
	}
	return rows.Where(func(r record.Row) bool {
		k := r.Kind()
		return k == record.Request || k == record.Progress || k == record.Summary || k == record.Other && isResult(r)
	})
}

// echoes reports whether a block is only the access lines of requests that another block of its source times in full.
func echoes(g record.Rows, blocks []record.Rows) bool {
	if g.Any(record.DecodeTPS) || g.Any(record.PrefillTPS) || g.Any(record.OutputTokens) || !g.Any(record.TotalS) {
		return false
	}
	return slices.ContainsFunc(blocks, func(other record.Rows) bool {
		return other.At(0).Table() == g.At(0).Table() && 2*measured(other).Having(record.PrefillS).Len() >= g.Len()
	})
}

// closesTable reports whether a block is the one timing that a benchmark's process prints after its table.
func closesTable(g record.Rows, blocks []record.Rows) bool {
	r := g.At(0)
	if g.Len() > 1 || r.Kind() != record.Request || r.Has(record.RequestID) || r.Setup() == nil {
		return false
	}
	return slices.ContainsFunc(blocks, func(other record.Rows) bool {
		end := other.At(other.Len() - 1)
		return end.Kind() == record.Summary && end.Setup() == r.Setup() && end.Line() < r.Line() && other.At(0).Format() != r.Format()
	})
}

func blocksOf(rows record.Rows) []record.Rows {
	var blocks []record.Rows
	for _, source := range bySource(rows) {
		if len(source.At(0).Table().Formats) == 1 {
			blocks = append(blocks, source)
			continue
		}
		for _, g := range source.GroupBy(record.FormatField.Name()) {
			blocks = append(blocks, g.Rows)
		}
	}
	return blocks
}

// alike reports whether two blocks can share a table: they are of one format, and mostly of the same fields.
func alike(a, b record.Rows) bool {
	if a.At(0).Format() != b.At(0).Format() || (a.OfKind(record.Request).Len() > 0) != (b.OfKind(record.Request).Len() > 0) {
		return false
	}
	names, others := a.At(0).Table().Names(), b.At(0).Table().Names()
	known := map[string]bool{}
	for _, name := range names {
		known[name] = true
	}
	shared := len(slices.DeleteFunc(slices.Clone(others), func(name string) bool { return !known[name] }))
	return 3*shared >= 2*min(len(names), len(others))
}

// isResult reports whether a row or a summary holds a figure that only inference has.
func isResult(r record.Row) bool {
	has := func(f record.Field) bool { return r.Has(f) || r.Has(f.With(record.Median)) }
	return slices.ContainsFunc(speeds, has) || has(record.TTFTS) || has(record.TPOTS) || has(record.ITLS)
}

// isLoadTest reports whether a summary has both a whole server's rate and its users' latency.
func isLoadTest(r record.Row) bool {
	_, perToken := centre(r, record.TPOTS)
	_, perChunk := centre(r, record.ITLS)
	_, firstToken := centre(r, record.TTFTS)
	return r.Has(record.RequestRate) && (firstToken || r.Has(record.OutputThroughput)) || r.Has(record.OutputThroughput) && (perToken || perChunk)
}

const mostSections = 16

// inSections reports whether a block is a few named parts that each measure something of their own.
func inSections(rows record.Rows) bool {
	if rows.Any(record.Meter) {
		return true
	}
	runs := measured(dataset.Sample(rows, 2000).Having(record.Section))
	if n := len(runs.GroupBy(record.Section.Name())); n < 2 || n > mostSections || rows.Any(record.DecodeTPS.With(record.SD)) || rows.Any(record.PrefillTPS.With(record.SD)) {
		return false
	}
	// Where the runs of a section follow a plan of their own, its name is one more setting of a sweep.
	return len(dataset.Infer(runs).Settings) <= 1 && dataset.Infer(runs.GroupBy(record.Section.Name())[0].Rows).Size == ""
}

func isTraffic(rows record.Rows) bool {
	sample := dataset.Sample(rows, 64)
	return sample.OfKind(record.Progress).Len() > 0 || dataset.Infer(sample).Traffic
}
