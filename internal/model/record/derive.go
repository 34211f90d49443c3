package record

// derive applies the rules that hold for every format: it sets aside rates that mean nothing,
// and works out a rate from its time or a time from its rate.
func (d *Draft) derive() {
	if d.Kind == Request || d.Kind == Summary {
		d.derivePhase(PromptTokens, PrefillS, PrefillTPS, 1)
		// The first token comes out of prefill, so one token measures no decoding.
		d.derivePhase(OutputTokens, DecodeS, DecodeTPS, 2)
	}
	if d.Kind == Request {
		d.deriveOther()
		prompt, hasPrompt := d.plainNum(PromptTokens)
		if cached, ok := d.plainNum(CachedTokens); ok && hasPrompt && d.plain(ContextTokens) == absent {
			d.Set(ContextTokens, prompt+cached)
		}
	}
	if drafted, _ := d.plainNum(DraftTokens); drafted > 0 && d.plain(DraftRate) == absent {
		if accepted, ok := d.plainNum(DraftAccepted); ok {
			d.Set(DraftRate, accepted/drafted)
		}
	}
}

func (d *Draft) derivePhase(tokens, seconds, speed Field, fewestTokens float64) {
	n, hasN := d.plainNum(tokens)
	s, hasS := d.plainNum(seconds)
	rate, hasRate := d.plainNum(speed)
	switch {
	case hasRate && rate <= 0:
		d.Unset(speed)
	case hasN && n < fewestTokens, hasS && s <= 0:
		if hasRate {
			d.Unset(speed)
			earlier, _ := d.plainNum(SetAside)
			d.Set(SetAside, earlier+1)
		}
	case d.Kind != Request || !hasN:
		// A summary's mean rate is not its mean tokens over its mean time.
	case hasS && !hasRate:
		d.Set(speed, n/s)
	case hasRate && !hasS:
		d.Set(seconds, n/rate)
	}
}

func (d *Draft) deriveOther() {
	total, hasTotal := d.plainNum(TotalS)
	prefill, hasPrefill := d.plainNum(PrefillS)
	decode, hasDecode := d.plainNum(DecodeS)
	if !hasTotal || !hasPrefill || !hasDecode || d.plain(OtherS) != absent {
		return
	}
	load, _ := d.plainNum(LoadS)
	// Printed times are rounded, so the parts may pass the whole by a little. By more, they overlap.
	const rounding = 0.01
	switch other := total - load - prefill - decode; {
	case other > total*1e-9:
		d.Set(OtherS, other)
	case other >= -total*rounding:
		d.Set(OtherS, 0)
	}
}
