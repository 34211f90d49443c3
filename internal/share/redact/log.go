package redact

import (
	"context"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// faultContext is how many lines are kept on either side of a fault and its stack trace.
const faultContext = 2

// A Log is a source's text, and what its records tell about its lines.
type Log struct {
	// Progress, if set, is told how many bytes of a pass are done.
	Progress func(done int64)

	text  *text.Source
	table *record.Table

	// results has the lines that measurements, an engine's events, setups and faults come from. None is taken for a reply.
	results     record.LineSet
	engineLines record.LineSet
	faults      map[int]*record.Fault // by line
	byEngine    bool                  // some format of an engine read it
	transcript  bool                  // it has replies as free text between its figures

	cells map[int][]cell // by line
	// sensitive has the lines that had any effect on Learn. The others can only hold names that were learnt elsewhere.
	sensitive record.LineSet
}

// NewLog describes a source that has been read into table.
func NewLog(source *text.Source, table *record.Table) *Log {
	log := &Log{text: source, table: table, engineLines: table.EngineLines(), faults: map[int]*record.Fault{}, cells: privateCells(table)}
	for _, f := range table.Formats {
		log.byEngine = log.byEngine || f.Traits.Class != record.General
		log.transcript = log.transcript || f.Traits.Conversation == record.Transcript
	}
	var lastSetup *record.Setup
	for r := range record.All(table).All() {
		if !isResult(r) {
			continue
		}
		addAll(&log.results, r.Lines())
		// The lines of a setup are many, and are added below. Those of a header or an enclosing object are few.
		if setup := r.Setup(); setup == nil || setup != lastSetup {
			addAll(&log.results, r.InheritedLines())
			lastSetup = setup
		}
	}
	for _, setup := range table.Setups {
		addAll(&log.results, table.SetupLines(setup))
	}
	for i, f := range table.Faults {
		log.faults[f.Line] = &table.Faults[i]
		log.results.Add(f.Line)
		addAll(&log.results, f.Evidence)
	}
	return log
}

// isResult reports whether a record is a measurement or an engine's event, and not just a line of text.
func isResult(r record.Row) bool {
	switch r.Kind() {
	case record.Other:
		return false
	case record.Event:
		return r.Has(record.Topic)
	default:
		return true
	}
}

func addAll(set *record.LineSet, lines []int) {
	for _, line := range lines {
		set.Add(line)
	}
}

// Extents returns the sets of lines that may be enough for the log's results, the smallest first.
// Each has the cited lines. There are none for an ordinary log, whose every line counts towards its patterns.
func (log *Log) Extents(cited []int) []*record.LineSet {
	ownFault := slices.ContainsFunc(log.table.Faults, func(f record.Fault) bool { return !f.Common })
	if !ownFault && !dataset.IsInference(record.All(log.table)) {
		return nil
	}
	needed := log.table.ContextLines()
	addAll(&needed, slices.Collect(log.results.All()))
	addAll(&needed, cited)
	for _, f := range log.table.Faults {
		for line := max(1, f.Line-f.Extent-faultContext); line <= f.Line+f.Extent+faultContext; line++ {
			needed.Add(line)
		}
	}
	used := log.table.UsedLines()
	addAll(&used, slices.Collect(needed.All()))
	return []*record.LineSet{&needed, &used}
}

func (log *Log) scan(ctx context.Context, visit func(*text.Line)) error {
	return log.text.Scan(ctx, text.Options{Progress: log.Progress}, visit)
}
