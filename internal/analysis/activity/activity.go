// Package activity says what an engine is doing at the end of a log that is being followed.
package activity

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// recentRecords is how far back from the end the open requests are looked for.
	recentRecords = 20_000
	mostRequests  = 3 // that are described
	// A prompt of fewer tokens says little about the speed of a long one.
	fewestTimedTokens = 256
	// quietS is the silence from which it is mentioned.
	quietS = 15
	// A template often rewrites the end of the last turn, so only a difference before this share of the prompt is a change.
	nearlyAll = 0.98
)

// Now returns a line on what t's engine is doing, or "" if t is no server's log or has ended.
// busy says that the engine has work open.
func Now(t *record.Table) (doing string, busy bool) {
	if !t.Growing || !dataset.HasServer(t) {
		return "", false
	}
	all := record.All(t)
	recent := all.Slice(max(all.Len()-recentRecords, 0), all.Len())
	var parts []string
	for _, instance := range recent.GroupBy(record.Instance.Name()) {
		setup := lastSetup(t, instance.Key[0].String())
		rows := instance.Rows.Where(func(r record.Row) bool { return r.Setup() == setup || r.Setup() == nil })
		switch doing := busyWith(rows, t.SilentS); {
		case doing == "":
		case instance.Rows.Len() < recent.Len() && instance.Key[0].Present():
			parts = append(parts, instance.Key[0].String()+": "+doing)
		default:
			parts = append(parts, doing)
		}
	}
	if n := len(t.Setups); len(parts) == 0 && n > 0 && t.Setups[n-1].Step != record.NoStep && t.Setups[n-1].Step != record.Ready {
		parts = append(parts, "starting: "+t.Setups[n-1].Step.String())
	}
	switch {
	case len(parts) == 0:
		return "idle" + lastReply(recent), false
	case t.SilentS >= quietS:
		parts = append(parts, "nothing printed for "+human.RoughSeconds(t.SilentS))
	}
	return strings.Join(parts, " · "), true
}

// lastSetup returns the latest start of an instance, or nil. A rank may follow the instance's name.
func lastSetup(t *record.Table, instance string) *record.Setup {
	for _, setup := range slices.Backward(t.Setups) {
		if strings.HasPrefix(instance, setup.Instance) {
			return setup
		}
	}
	return nil
}

func last(rows record.Rows) record.Row { return rows.At(rows.Len() - 1) }

// busyWith describes the open requests among rows, or else the last window. It is "" for an idle engine.
func busyWith(rows record.Rows, silentS float64) string {
	if windows := rows.OfKind(record.Interval).Having(record.Running); windows.Len() > 0 {
		return window(last(windows))
	}
	var parts []string
	for _, slot := range rows.OfKind(record.Request).Having(record.RequestID).GroupBy("slot") {
		if last(slot.Rows).Status() == record.Unfinished {
			parts = append(parts, openRequest(slot.Rows, rows, silentS))
		}
	}
	if more := len(parts) - mostRequests; more > 0 {
		parts = append(parts[:mostRequests], fmt.Sprintf("%d more", more))
	}
	return strings.Join(parts, " · ")
}

func window(w record.Row) string {
	if w.Or(record.Running, 0)+w.Or(record.Waiting, 0) == 0 {
		return ""
	}
	text := human.Plural(w.Or(record.Running, 0), "request") + " running"
	if waiting := w.Or(record.Waiting, 0); waiting > 0 {
		text += ", " + human.Count(waiting) + " waiting"
	}
	if speed, ok := w.Num(record.OutputThroughput); ok {
		text += "; " + human.In(record.TokensPerSecond, speed) + " in all"
	}
	if usage, ok := w.Num(record.KVUsage); ok {
		text += "; KV cache " + human.Percent(usage) + " full"
	}
	return text
}

// openRequest describes the last of one slot's requests.
func openRequest(slot, rows record.Rows, silentS float64) string {
	r := last(slot)
	points := rows.OfKind(record.Progress).Where(func(p record.Row) bool { return p.Value(record.RequestID) == r.Value(record.RequestID) })
	whole, reused := r.Or(record.ContextTokens, 0), r.Or(record.ReusedTokens, 0)
	done, speed := max(r.Or(record.ReachedTokens, 0)-reused, 0), usualPrefillSpeed(rows)
	wanted := whole - reused
	if points.Len() > 0 {
		p := last(points)
		if p.Text(record.Phase) == record.Decode {
			return decoding(p)
		}
		done, speed = max(done, p.Or(record.PromptTokens, 0)), p.Or(record.PrefillTPS, speed)
		if share, ok := p.Get("progress").Num(); ok && whole == 0 && share > 0 {
			// The share is of the whole prompt, and has two decimals.
			return fmt.Sprintf("prefill: %s tokens, %s of the prompt%s%s", human.Count(done), human.Percent(share),
				timeLeft(p.Or(record.ContextTokens, done)*(1-share)/share, speed, silentS), change(slot))
		}
	}
	switch {
	case whole == 0:
		return "working on a request" + change(slot)
	case done >= wanted:
		return "decode, after a prompt of " + human.Plural(whole, "token") + change(slot)
	}
	return fmt.Sprintf("prefill: %s of %s%s%s", human.Count(done), human.Plural(wanted, "token"), timeLeft(wanted-done, speed, silentS), change(slot))
}

func decoding(point record.Row) string {
	text := "decode: " + human.Plural(point.Or(record.OutputTokens, 0), "token")
	if speed, ok := point.Num(record.DecodeTPS); ok {
		text += " at " + human.In(record.TokensPerSecond, speed)
	}
	return text
}

// usualPrefillSpeed returns that of the last long prompt, or 0.
func usualPrefillSpeed(rows record.Rows) float64 {
	timed := rows.OfKind(record.Request).Where(func(r record.Row) bool { return r.Or(record.PromptTokens, 0) >= fewestTimedTokens })
	if timed.Len() == 0 {
		return 0
	}
	return last(timed).Or(record.PrefillTPS, 0)
}

func timeLeft(tokens, speed, silentS float64) string {
	if speed <= 0 || tokens/speed-silentS < 1 {
		return ""
	}
	return ", about " + human.RoughSeconds(tokens/speed-silentS) + " left"
}

// change says where the last of a slot's requests differs from the prompt before it, if it does.
func change(slot record.Rows) string {
	if slot.Len() < 2 {
		return ""
	}
	r, before := last(slot), slot.At(slot.Len()-2)
	matched, where := r.Or(record.MatchedTokens, 0), "at"
	if kept, ok := r.Get("f_keep").Num(); ok && !r.Has(record.MatchedTokens) { // a share of what the slot held, to three places
		matched, where = kept*(before.Or(record.ContextTokens, 0)+before.Or(record.OutputTokens, 0)), "near"
	}
	if matched <= 0 || matched >= nearlyAll*before.Or(record.ContextTokens, 0) {
		return ""
	}
	return fmt.Sprintf("; the prompt changed %s token %s", where, human.Count(matched))
}

func lastReply(rows record.Rows) string {
	timed := rows.OfKind(record.Request).Having(record.DecodeTPS)
	if timed.Len() == 0 {
		return ""
	}
	return "; the last reply came at " + human.In(record.TokensPerSecond, last(timed).Or(record.DecodeTPS, 0))
}
