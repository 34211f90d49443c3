package serving

import (
	"math"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// draftTotals are V0's counts of speculation, which run from the start.
type draftTotals struct{ drafted, accepted, emitted float64 }

// leadingTotals is the first line of totals in a source, which is held to the end. People quote a
// line above the log that it is from, and there it would count all the tokens before it a second time.
type leadingTotals struct {
	draft  *record.Draft
	stamp  clock.Stamp
	totals draftTotals
}

// speculation adds V1's figures to the window that was printed with them.
func (r *vllm) speculation(l *text.Line, stamp clock.Stamp, b []byte) {
	if r.open == nil || r.open.Has(record.DraftTokens) || math.Abs(stamp.Seconds-r.openStamp.Seconds) > 1 {
		r.flush()
		r.open, r.openStamp = r.draft(record.Interval, l, stamp), stamp
	}
	r.gauges.read(r.open, l, b)
}

// speculationSoFar reads V0's running totals, as a window since they were last printed.
func (r *vllm) speculationSoFar(l *text.Line, stamp clock.Stamp, b []byte) {
	r.flush()
	d := r.draft(record.Interval, l, stamp)
	r.gauges.read(d, l, b)
	now := draftTotals{total(b, "Number of draft tokens"), total(b, "Number of accepted tokens"), total(b, "Number of emitted tokens")}
	if now.drafted >= 0 && now.accepted >= 0 {
		if now.drafted < r.totals.drafted || now.accepted < r.totals.accepted {
			r.totals = draftTotals{}
		}
		drafted := now.drafted - r.totals.drafted
		d.Set(record.DraftTokens, drafted)
		d.Set(record.DraftAccepted, now.accepted-r.totals.accepted)
		if perStep := total(b, "Number of speculative tokens"); perStep > 0 && now.emitted >= 0 && r.totals.emitted >= 0 {
			d.Set(record.DraftLength, (now.emitted-r.totals.emitted)*perStep/drafted)
		}
		r.totals = now
		if r.leading == nil {
			r.leading = &leadingTotals{d, stamp, now}
			return
		}
		if first := r.leading; first.stamp == stamp && first.totals == now {
			first.draft.Unset(record.DraftTokens)
			first.draft.Unset(record.DraftAccepted)
			first.draft.Unset(record.DraftLength)
		}
	}
	r.sink.Add(d)
}

// total returns the count after a label that may end in a doubled word, or -1 if it is missing or cut.
func total(b []byte, label string) float64 {
	rest, found := scan.After(b, label)
	rest, _ = scan.Cut(rest, "tokens")
	rest, _ = scan.Cut(rest, ":")
	if v, n := scan.Int(rest); found && n > 0 && n < len(rest) {
		return float64(v)
	}
	return -1
}
