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
		prompt, hasPrompt := d.Num(PromptTokens)
		if cached, ok := d.Num(CachedTokens); ok && hasPrompt && !d.Has(ContextTokens) {
			d.Set(ContextTokens, prompt+cached)
		}
	}
	if drafted, _ := d.Num(DraftTokens); drafted > 0 && !d.Has(DraftRate) {
		if accepted, ok := d.Num(DraftAccepted); ok {
			d.Set(DraftRate, accepted/drafted)
		}
	}
}

func (d *Draft) derivePhase(tokens, seconds, speed Field, fewestTokens float64) {
	n, hasN := d.Num(tokens)
	s, hasS := d.Num(seconds)
	rate, hasRate := d.Num(speed)
	switch {
	case hasRate && rate <= 0:
		d.Unset(speed)
	case hasN && n < fewestTokens, hasS && s <= 0:
		if hasRate {
			d.Unset(speed)
			earlier, _ := d.Num(SetAside)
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
	total, hasTotal := d.Num(TotalS)
	prefill, hasPrefill := d.Num(PrefillS)
	decode, hasDecode := d.Num(DecodeS)
	if !hasTotal || !hasPrefill || !hasDecode || d.Has(OtherS) {
		return
	}
	load, _ := d.Num(LoadS)
	// Printed times are rounded, so the parts may pass the whole by a little. By more, they overlap.
	const rounding = 0.01
	switch other := total - load - prefill - decode; {
	case other > total*1e-9:
		d.Set(OtherS, other)
	case other >= -total*rounding:
		d.Set(OtherS, 0)
	}
}
