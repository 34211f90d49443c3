package llamacpp

import (
	"math"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
)

// settlePrompt works out how much of the prompt was reused, from the surest lines that there are.
func (t *task) settlePrompt() {
	computed, output := t.timings.tokens(promptStage), t.timings.tokens(evalStage)
	if computed == unknown {
		return
	}
	// A released slot holds the whole prompt and all the output but its last token.
	derived := t.held + 1 - computed - output
	switch {
	case t.whole >= computed:
		t.reused = t.whole - computed
	case t.reuseTold:
	case t.held == unknown || output == unknown || t.shifted:
	case t.reused == 0 && t.drafted > 0 && derived < draftSlack:
	case derived >= 0:
		t.reused = derived
	case t.drafted > 0 && derived > -draftSlack:
		t.reused = 0
	}
	if t.reused != unknown {
		t.whole = t.reused + computed
	}
}

// matchedTokens is how much of the prompt the server held, or unknown.
func (t *task) matchedTokens() int {
	if t.reused == unknown || t.whole == unknown {
		return unknown
	}
	// The last token of a prompt is always computed.
	matched, slack := float64(t.matched), 1.0
	if t.matched == unknown {
		if !t.choice.made || !given(t.choice.similarity) || t.cutTold {
			return unknown
		}
		const rounding = 0.0005
		matched, slack = math.Round(t.choice.similarity*float64(t.whole)), 2+rounding*float64(t.whole)
		if t.drafted > 0 && !t.reuseTold {
			slack += draftSlack
		}
	}
	switch excess := matched - float64(t.reused); {
	case math.Abs(excess) <= slack:
		return t.reused
	case excess < 0 || matched > float64(t.whole): // the prefix came from elsewhere, such as the prompt cache in RAM
		return unknown
	}
	return int(matched)
}

func (t *task) outcome() record.Status {
	switch {
	case t.status != record.Unfinished:
		return t.status
	case t.timings.any():
		return record.OK
	case t.released && t.header == 0 && (t.decoding || t.abandoned):
		return record.Cancelled
	case t.released: // embeddings have no timings
		return record.OK
	}
	return record.Unfinished
}

// requestOf returns the draft of a task's request, which its access line may have begun.
func (r *run) requestOf(t *task) *record.Draft {
	d := t.access
	if d == nil {
		d = r.s.Draft(r.formatOf(serverFormat), record.Request, t.last.line)
	}
	// A stream that fails or is cancelled has been answered with 200, and one that its client left, with 500.
	if status := t.outcome(); status == record.Cancelled || d.Status == record.OK && (status != record.Unfinished || !t.accessTimed) {
		d.Status = status
	}
	if d.Status == record.Unfinished && r.crashed {
		d.Status = record.Failed
	}
	if t.access != nil {
		d.Cite(d.Line)
	}
	d.Line = t.last.line
	d.Cite(t.startedAt)
	for _, line := range t.lines {
		d.Cite(line)
	}
	if t.accessTimed && d.Has(record.TimeS) {
		d.Scope = r.commit()
	} else {
		r.place(d, t.last)
	}
	return d
}

// setTimes gives a request its phases. Its total is the time that the client waited, where a proxy tells that.
func (r *run) setTimes(d *record.Draft, t *task) {
	waited, _ := d.Num(record.TotalS)
	t.timings.fill(d)
	if t.accessTimed {
		d.Set(record.TotalS, waited)
		if at, timed := d.Num(record.TimeS); timed {
			d.Set(record.StartS, micro(at-waited))
		}
		return
	}
	if total, ok := d.Num(record.TotalS); ok && !t.launched && r.clocked && t.last.seconds >= total {
		t.start = micro(t.last.seconds - total)
	}
	d.Set(record.StartS, t.start)
	if d.Has(record.PrefillS) && d.Has(record.DecodeS) && d.Has(record.TotalS) {
		d.Set(record.OtherS, 0) // the total is their sum, but for rounding
	}
}

func (r *run) addRequest(t *task) {
	d := r.requestOf(t)
	r.identify(d, t)
	r.setTimes(d, t)
	d.SetText(record.OldText, t.oldText)
	d.SetText(record.NewText, t.newText)
	if t.slot != noSlot && (t.launched || t.peak > 1) {
		d.Set(record.Concurrency, float64(t.peak))
	}
	d.Set(record.ContextTokens, figure(t.whole))
	if t.timings.any() {
		d.Set(record.CachedTokens, figure(t.reused))
		d.Set(record.MatchedTokens, figure(t.matchedTokens()))
	} else if d.Status == record.Unfinished {
		d.Set(record.ReusedTokens, figure(t.reused))
		d.Set(record.MatchedTokens, figure(t.matched))
		d.Set(record.ReachedTokens, dialect.Positive(t.queued))
	}
	if t.drafted != unknown {
		d.Set(record.DraftTokens, float64(t.drafted))
		d.Set(record.DraftAccepted, float64(t.accepted))
		d.Set(record.DraftLength, t.draftLength)
	}
	if t.choice.made {
		d.Cite(t.choice.lines[0])
		d.Cite(t.choice.lines[1])
		d.PutNum(r.s.names.similarity, t.choice.similarity)
		d.PutNum(r.s.names.kept, t.choice.kept)
	}
	r.s.Add(d)
}

func (r *run) identify(d *record.Draft, t *task) {
	if r.s.names == (sourceNames{}) {
		r.s.names = sourceNames{r.s.Name("slot"), r.s.Name("progress"), r.s.Name("sim_best"), r.s.Name("f_keep")}
	}
	r.setRequest(d, t.id)
	if t.slot != noSlot {
		d.PutNum(r.s.names.slot, float64(t.slot))
	}
}
