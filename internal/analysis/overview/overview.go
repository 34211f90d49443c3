// Package overview composes the first screen: headline figures, findings, charts and tables.
//
// The records are sorted into bodies by what they hold, never by which engine wrote them: a server's
// requests, a report in sections, a benchmark, a load test, a server's windows, sensor readings.
// Each body gives a part, and the parts are put together. docs/overview.md describes each.
package overview

import (
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// Input is what an Overview is made from.
type Input struct {
	Rows     record.Rows
	Findings []doc.Finding // of Rows, most costly first
	// SensorOffset is added to a sensor log's time_s to put it on the engine log's clock. Nil means ProposedOffset.
	SensorOffset *float64
}

// A part is what one body of records adds to the Overview.
type part struct {
	subject  string // names it among other parts
	figures  []doc.Figure
	sections []doc.Section
	cards    []doc.Card
	seen     tally
}

// Build returns the Overview. Its charts are of bounded size however many records there are.
func Build(in Input) doc.Document {
	b := sortOut(in.Rows)
	var parts []part
	if b.loadTests.Len() > 0 {
		parts = append(parts, loadTestPart(b.loadTests))
	}
	for _, rows := range b.reports {
		parts = append(parts, reportPart(rows, in.Findings))
	}
	for _, bench := range b.benchmarks {
		parts = append(parts, bench.part(bench.subjectAmong(b.benchmarks), in.Findings))
	}
	parts = append(parts, busyPart(b.windows, in.Findings), requestsPart(b.traffic, in.Findings))
	sensors := sensorsPart(b.samples, in.Findings)
	if j, ok := join(b, in.SensorOffset); ok {
		together := j.part(in.Findings)
		if len(together.sections[0].Charts) > 0 && len(sensors.sections) > 0 && len(bySource(b.samples)) == 1 {
			sensors.sections[0].Charts = nil // they are drawn on the engine's clock
		}
		parts = append(parts, together)
	}
	parts = append(parts, sensors)
	parts = slices.DeleteFunc(parts, func(p part) bool { return len(p.figures)+len(p.sections) == 0 })

	d := doc.Document{Findings: in.Findings, Figures: qualified(headline(parts), in.Findings), Healthy: healthy(parts, in.Findings), Notes: b.notes, Cards: setupCards(in.Rows)}
	for _, p := range parts {
		sections := slices.DeleteFunc(p.sections, func(s doc.Section) bool { return len(s.Charts)+len(s.Tables) == 0 && s.Text == "" })
		if len(parts) > 1 && len(sections) > 0 && sections[0].Title == "" {
			sections[0].Title = p.subject
		}
		d.Sections, d.Cards = append(d.Sections, sections...), append(d.Cards, p.cards...)
	}
	return d
}

// Suits reports whether the records hold inference, benchmark or sensor data, or at least an engine's start.
func Suits(rows record.Rows) bool {
	if slices.ContainsFunc(rows.Tables(), func(t *record.Table) bool { return len(t.Setups) > 0 }) || rows.Any(record.Topic) {
		return true
	}
	if !slices.ContainsFunc(slices.Concat(speeds, latencies, readings), func(f record.Field) bool { return mayHaveAny(rows, f) }) &&
		!rows.MayHave(record.RequestID) && !rows.MayHave(record.Running) {
		return false
	}
	for r := range rows.All() {
		switch r.Kind() {
		case record.Request, record.Progress, record.Interval, record.Sample:
			return true
		case record.Summary, record.Other:
			if isResult(r) || r.Has(record.Meter) {
				return true
			}
		default:
		}
	}
	return false
}
