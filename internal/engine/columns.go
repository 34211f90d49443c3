package engine

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

const (
	maxColumns    = 14
	columnSamples = 2000
)

// telling lists the fields that the Records tab opens with, where the records have them.
var (
	tellingLabels  = []record.Field{record.SourceField, record.KindField, record.RoleField, record.StatusField, record.Phase, record.Level}
	tellingFigures = []record.Field{
		record.PromptTokens, record.OutputTokens, record.PrefillTPS, record.DecodeTPS, record.OutputThroughput,
		record.TTFTS, record.TotalS, record.CachedTokens, record.Running, record.Waiting, record.KVUsage,
		record.PowerW, record.TempC, record.GPUUtil, record.ClockMHz, record.MemoryBytes, record.EnergyJ,
	}
)

// kindsByInterest is the order in which the Records tab opens: the kinds that have figures first.
var kindsByInterest = []record.Kind{record.Summary, record.Request, record.Interval, record.Sample, record.Progress}

// openingRows returns the records with figures, then the others, each in the order of their lines.
// A log of messages keeps its order.
func openingRows(rows record.Rows) record.Rows {
	if !dataset.IsInference(rows) {
		return rows
	}
	last := int32(len(kindsByInterest))
	codes, firsts := rows.Classes()
	rankOf := make([]int32, len(firsts))
	for code, first := range firsts {
		rankOf[code] = last
		if rank := slices.Index(kindsByInterest, first.Kind()); rank >= 0 {
			rankOf[code] = int32(rank)
		}
	}
	times, speeds := dataset.VectorOf(rows, record.TotalS), dataset.VectorOf(rows, record.DecodeTPS)
	ranks := make([]int32, len(codes))
	for i, code := range codes {
		ranks[i] = rankOf[code]
		if ranks[i] < last && !times.Has(i) && !speeds.Has(i) && isBareRequest(rows.At(i)) {
			ranks[i] = last
		}
	}
	return record.Concat(rows.Split(ranks, int(last)+1))
}

func isBareRequest(r record.Row) bool {
	return r.Kind() == record.Request && r.Status() == record.OK && !dataset.IsResult(r)
}

// proposeColumns chooses what tells the records apart, then their chief figures, then the source's own fields.
func proposeColumns(rows record.Rows) []string {
	sample := dataset.Sample(rows, columnSamples)
	names := []string{record.LineField.Name()}
	add := func(name string) {
		if len(names) < maxColumns && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, f := range tellingLabels {
		if _, values := sample.Having(f).Codes(f.Name()); len(values) > 1 || f == record.KindField {
			add(f.Name())
		}
	}
	clock := record.TimeS
	if sample.Any(record.Time) {
		clock = record.Time
	}
	for _, f := range []record.Field{clock, record.RequestID, record.Route, record.HTTPStatus} {
		if sample.Any(f) {
			add(f.Name())
		}
	}
	if results := dataset.Results(sample); len(results) > 0 {
		// In a log of messages, what a few of its lines hold would push the messages out of sight.
		if g := dataset.Of(sample).Measured(results[0]); g.Runs.Len() > 0 && g.Runs.At(0).Kind() != record.Other {
			for _, name := range g.Design().Names() {
				add(name)
			}
		}
	}
	if 4*sample.Having(record.Message).Len() > 3*sample.Len() && sample.OfKind(record.Request).Len() == 0 {
		add(record.Message.Name())
	}
	figures := 0
	for _, f := range tellingFigures {
		if sample.Any(f) {
			add(f.Name())
			figures++
		}
	}
	const enoughFigures = 3
	for _, t := range rows.Tables() {
		for _, name := range t.Names() {
			if figures < enoughFigures && len(names) < maxColumns {
				if _, values := sample.Codes(record.NameOf(name)); len(values) > 1 || sample.Len() == 1 {
					add(record.NameOf(name))
				}
			}
		}
	}
	if sample.Any(record.Message) && !slices.Contains(names, record.Message.Name()) {
		names = append(names, record.Message.Name())
	}
	return names
}
