package dataset

import (
	"fmt"
	"slices"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A layout is some records as groups of like work.
type layout struct {
	groups    []*Group
	omissions []string
}

// A blockKey names a block: the requests and results that one format read from one source.
// Different blocks have different columns, and are merged only with care.
type blockKey struct {
	table  *record.Table
	format string
}

func blockKeyOf(r record.Row) blockKey { return blockKey{r.Table(), r.Format()} }

// classify groups records by what they hold, never by which engine wrote them.
func classify(rows record.Rows, oneLog bool) layout {
	var l layout
	var traffic, loadTests []record.Rows
	var planned [][]record.Rows
	work := workIn(rows)
	blocks := blocksOf(work)
	for _, block := range blocks {
		first, summaries := block.At(0), block.OfKind(record.Summary)
		switch {
		case summaries.Len() == 0 && isDuplicateAccessLog(block, blocks):
			l.omit("Left out of %s, so that no request counts twice: %s with only a total time.", first.Source(), human.Plural(block.Len(), "access line"))
		case isBenchmarkTotal(block, blocks):
			l.omit("The timing block at line %d of %s adds up the whole benchmark, and is left out.", first.Line(), first.Source())
		case anyRow(summaries, isLoadTest):
			loadTests = append(loadTests, block)
		case isReport(block):
			records := newRecords(block)
			l.add(Report, newGroup(records, records.Completed, oneLog))
		case summaries.Len() == 0 && isServed(block):
			traffic = append(traffic, block)
		default:
			planned = addToLikeBlocks(planned, block)
		}
	}
	for _, like := range planned {
		g := newBenchmark(merge(work, like), oneLog)
		if g.Runs.Len() > 0 && (g.Runs.At(0).Kind() != record.Request || len(g.Design().Settings) > 0 || areTrials(g.Runs)) {
			l.add(Benchmark, g)
		} else {
			traffic = append(traffic, like...) // runs with no settings are shown one by one
		}
	}
	tests, served := newRecords(merge(work, loadTests)), newRecords(merge(work, traffic))
	windows, samples := newRecords(rows.OfKind(record.Interval)), newRecords(rows.OfKind(record.Sample))
	l.add(LoadTest, newGroup(tests, distinctLoadTests(tests.Summaries), oneLog))
	l.add(Traffic, newGroup(served, served.Completed, oneLog))
	l.add(Windows, newGroup(windows, windows.Intervals, oneLog))
	l.add(Readings, newGroup(samples, samples.Samples, oneLog))
	slices.SortStableFunc(l.groups, func(a, b *Group) int { return int(a.Kind) - int(b.Kind) })
	return l
}

func (l *layout) add(kind Kind, g *Group) {
	if g.Rows.Len() > 0 {
		g.Kind = kind
		l.groups = append(l.groups, g)
	}
}

func (l *layout) omit(format string, args ...any) {
	l.omissions = append(l.omissions, fmt.Sprintf(format, args...))
}

// workIn returns the requests with their progress points, and the results.
func workIn(rows record.Rows) record.Rows {
	hasMore := func(t *record.Table) bool {
		return t.Count(record.Request)+t.Count(record.Progress)+t.Count(record.Summary) < t.Len()
	}
	if !slices.ContainsFunc(rows.Tables(), hasMore) {
		return rows
	}
	mayHaveResults := mayHaveCentre(rows, inferenceResults)
	return rows.Where(func(r record.Row) bool {
		k := r.Kind()
		return k == record.Request || k == record.Progress || k == record.Summary || k == record.Other && mayHaveResults && IsResult(r)
	})
}

func blocksOf(rows record.Rows) []record.Rows {
	var blocks []record.Rows
	for _, source := range BySource(rows) {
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

// merge returns the records of some blocks, in the order that they have in all.
func merge(all record.Rows, blocks []record.Rows) record.Rows {
	switch len(blocks) {
	case 0:
		return record.Rows{}
	case 1:
		return blocks[0]
	}
	wanted := map[blockKey]bool{}
	for _, block := range blocks {
		wanted[blockKeyOf(block.At(0))] = true
	}
	return all.Where(func(r record.Row) bool { return wanted[blockKeyOf(r)] })
}

func addToLikeBlocks(lists [][]record.Rows, block record.Rows) [][]record.Rows {
	i := slices.IndexFunc(lists, func(list []record.Rows) bool { return canShareTable(list[0], block) })
	if i < 0 {
		return append(lists, []record.Rows{block})
	}
	lists[i] = append(lists[i], block)
	return lists
}

// minSharedFields is the share of the smaller block's fields that two blocks in one table have in common.
const minSharedFields = 2.0 / 3

// canShareTable reports whether two blocks are of one format, and mostly of the same fields.
func canShareTable(a, b record.Rows) bool {
	listsRuns := func(block record.Rows) bool { return block.OfKind(record.Request).Len() > 0 }
	if a.At(0).Format() != b.At(0).Format() || listsRuns(a) != listsRuns(b) {
		return false
	}
	names, others := a.At(0).Table().Names(), b.At(0).Table().Names()
	known := map[string]bool{}
	for _, name := range names {
		known[name] = true
	}
	shared := 0
	for _, name := range others {
		if known[name] {
			shared++
		}
	}
	return float64(shared) >= minSharedFields*float64(min(len(names), len(others)))
}

// minTimedShare is the share of a source's access lines that another block must time in full to replace them.
const minTimedShare = 0.5

// isDuplicateAccessLog reports whether a block is only the access lines of requests that another block of its source times.
func isDuplicateAccessLog(block record.Rows, blocks []record.Rows) bool {
	if len(blocks) == 1 || block.Any(record.DecodeTPS) || block.Any(record.PrefillTPS) || block.Any(record.OutputTokens) || !block.Any(record.TotalS) {
		return false
	}
	return slices.ContainsFunc(blocks, func(other record.Rows) bool {
		if other.At(0).Table() != block.At(0).Table() {
			return false
		}
		timed := other.OfKind(record.Request).Having(record.PrefillS)
		return float64(timed.Len()) >= minTimedShare*float64(block.Len())
	})
}

// isBenchmarkTotal reports whether a block is the one timing that a benchmark's process prints after its table.
func isBenchmarkTotal(block record.Rows, blocks []record.Rows) bool {
	r := block.At(0)
	if block.Len() > 1 || r.Kind() != record.Request || r.Has(record.RequestID) || r.Setup() == nil {
		return false
	}
	return slices.ContainsFunc(blocks, func(other record.Rows) bool {
		end := other.At(other.Len() - 1)
		return end.Kind() == record.Summary && end.Setup() == r.Setup() && end.Line() < r.Line() && other.At(0).Format() != r.Format()
	})
}

const maxReportSections = 16

// isReport reports whether a block is a few named parts that each measure something of their own.
func isReport(block record.Rows) bool {
	if block.Any(record.Meter) {
		return true
	}
	if block.Any(record.DecodeTPS.With(record.SD)) || block.Any(record.PrefillTPS.With(record.SD)) {
		return false
	}
	runs := Sample(block, inferenceRuns).Having(record.Section).OfKind(record.Request).Counted()
	sections := runs.GroupBy(record.Section.Name())
	if len(sections) < 2 || len(sections) > maxReportSections {
		return false
	}
	// Where the runs of a section follow a plan of their own, its name is one more setting of a sweep.
	return len(infer(runs, true).Settings) <= 1 && infer(sections[0].Rows, true).Size == ""
}

// isServed reports whether a block is what a server's clients sent.
func isServed(block record.Rows) bool {
	const looked = 64
	sample := Sample(block, looked)
	return sample.OfKind(record.Progress).Len() > 0 || isTraffic(sample)
}

// newBenchmark takes the figures from the runs, unless the log's own results cover more or give their spread.
func newBenchmark(rows record.Rows, oneLog bool) *Group {
	records := newRecords(rows)
	if records.Completed.Len() == rows.Len() {
		return newGroup(records, records.Completed, oneLog)
	}
	printed := rows.Where(func(r record.Row) bool {
		return r.Kind() != record.Request && r.Kind() != record.Progress && r.Counts() && IsResult(r)
	})
	hasSpread := slices.ContainsFunc(speeds, func(f record.Field) bool { return printed.Any(f.With(record.SD)) })
	if hasSpread || printed.Len() > records.Completed.Len() {
		return newGroup(records, printed, oneLog)
	}
	return newGroup(records, records.Completed, oneLog)
}

const minTrials = 3

// areTrials reports whether runs with no settings are one test done again: all have the same counts of tokens.
func areTrials(runs record.Rows) bool {
	isConstant := func(f record.Field) bool {
		counts := runs.Nums(f)
		return len(counts) == runs.Len() && slices.Min(counts) == slices.Max(counts)
	}
	return runs.Len() >= minTrials && isConstant(record.PromptTokens) && isConstant(record.OutputTokens)
}
