package vocab

import (
	"slices"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// End decides what the row is and fills in our fields. The reader then hands the draft to
// Add, or to Drop if it does not want it. A row that is nothing we know has kind Other.
func (in *Interpreter) End() *record.Draft {
	d, reading := in.draft, in.sink.At
	in.sink.At = d.Line // what follows from the row's cells cites no further line
	in.readHeading()
	in.settleLevel()
	if t := in.traits(); !in.follow(t) {
		e := in.evidence()
		if e.inference {
			in.guessUnits()
		}
		if e.inference && !in.row.hasBareTime {
			in.checkArithmetic()
		}
		d.Kind = in.kind(e)
		in.apply(e)
		in.remember(t)
	}
	switch d.Kind {
	case record.Request:
		in.sawRun = true
		d.Status = in.row.tags.status()
		d.Role = in.role()
		in.separateCached()
		in.separateStreams()
		in.splitRepeatLabels()
		in.putAnnounced()
	case record.Summary:
		in.putAnnounced()
	case record.Sample:
		d.SetBytes(record.Series, in.series)
	case record.Event:
		if in.row.level <= scan.Info {
			in.row.level = scan.Info
			d.SetText(record.Topic, record.TopicWait)
		}
	}
	in.applyLog()
	in.kindGiven, in.sink.At = d.Kind, reading
	return d
}

func (in *Interpreter) putAnnounced() {
	if in.announced != "" && !in.draft.Has(record.Model) {
		in.draft.SetText(record.Model, in.announced)
	}
}

// readHeading marks the rows under a heading such as "Summary" that follows runs, so that the
// runs are not counted twice.
func (in *Interpreter) readHeading() {
	if heading := in.sink.HeadingAt(in.draft.Line); heading != in.heading {
		in.heading, in.headingTags = heading, 0
		if in.Requests() > 0 {
			in.headingTags = tagsIn([]byte(heading)) & (firstStatTag<<record.Mean | firstStatTag<<record.Median)
			if in.headingTags != 0 || strings.Contains(strings.ToLower(heading), "summary") {
				in.headingTags |= summaryTag
			}
		}
	}
	if in.headingTags != 0 && !in.row.isRun() && in.row.tags&(summaryTag|warmupTag|warmTag|discardTag) == 0 {
		in.row.tags |= in.headingTags
	}
}

func (in *Interpreter) kind(e evidence) record.Kind {
	r := &in.row
	timed := r.times.present()
	switch {
	case r.tags&otherStatTag != 0 && !r.isRun():
		return record.Other
	case e.inference && (r.covers || r.tags&summaryTag != 0 || (e.aggregated || e.counted) && !r.isRun()):
		return record.Summary
	case e.inference:
		return record.Request
	case r.level >= scan.Warning, r.tags&waitTag != 0 && r.level == scan.NoLevel && in.sawRun:
		return record.Event
	case r.foreign, r.tags&statTags != 0 && e.sensors > 0 && !e.totals && !r.covers: // a row of means is no reading
		return record.Other
	case e.totals && !timed, r.covers && e.power:
		return record.Summary
	case (e.sensors > 1 || e.sensors == 1 && (e.power || r.level == scan.NoLevel)) && !in.draft.Has(record.Model), e.byUser:
		return record.Sample
	}
	return record.Other
}

func (r *row) isRun() bool { return r.numbered || r.tags&runTag != 0 }

func (t tags) status() record.Status {
	switch {
	case t&failedTag != 0:
		return record.Failed
	case t&cancelledTag != 0:
		return record.Cancelled
	}
	return record.OK
}

func (in *Interpreter) role() record.Role {
	t := in.row.tags
	in.sawCold = in.sawCold || t&coldTag != 0
	switch {
	case t&warmupTag != 0, t&warmTag != 0 && !in.sawCold:
		return record.Warmup
	case t&discardTag != 0:
		return record.Discarded
	}
	return record.Measured
}

var results = [...]record.Field{
	record.DecodeTPS, record.PrefillTPS, record.TTFTS, record.TotalS, record.DecodeS, record.PrefillS, record.TPOTS, record.ITLS,
	record.OverallTPS, record.OutputThroughput, record.InputThroughput,
}

// HasResults reports whether a draft is a summary, or a run with a speed or a time.
func HasResults(d *record.Draft) bool {
	return d.Kind == record.Summary || d.Kind == record.Request && slices.ContainsFunc(results[:], d.Has)
}

// IsDescription reports whether the row that has just ended only describes a setup, as the
// "Model: …" and "Context: …" of a bug report do, and measures nothing.
func (in *Interpreter) IsDescription() bool {
	d := in.draft
	return d.Kind == record.Other || d.Kind == record.Request && d.Status == record.OK && !in.row.hasBareTime && !in.row.isRun() &&
		!HasResults(d) && !slices.ContainsFunc(in.values, func(v value) bool { return v.form == scan.Range })
}
