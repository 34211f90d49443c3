package llamacpp

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// A timing is the figures of a line such as
//
//	prompt eval time = 182.78 ms / 237 tokens (0.77 ms per token, 1296.63 tokens per second)
//
// Each figure counts only with its unit behind it, so a line that was cut gives fewer and none that is wrong.
type timing struct {
	seen    bool
	seconds float64
	tokens  int
	rate    float64
}

// A stage is what a timing line is about.
type stage uint8

const (
	promptStage stage = iota
	evalStage
	totalStage
	stages
)

// cutStage reads the label of a timing line.
func cutStage(b []byte) (s stage, rest []byte, ok bool) {
	if len(b) == 0 {
		return 0, nil, false
	}
	switch b[0] {
	case 'p':
		rest, ok = scan.Cut(b, "prompt eval time =")
		return promptStage, rest, ok
	case 'e':
		rest, ok = scan.Cut(b, "eval time =")
	case 'g':
		rest, ok = scan.Cut(b, "generation eval time =")
	case 't':
		rest, ok = scan.Cut(b, "total time =")
		return totalStage, rest, ok
	}
	return evalStage, rest, ok
}

// cutSeconds reads "182.78 ms" or "61.7 s".
func cutSeconds(b []byte) (seconds float64, rest []byte, ok bool) {
	v, n := scan.Measure(b)
	if n == 0 || v < 0 {
		return missing, b, false
	}
	rest, ok = scan.Cut(b[n:], "ms")
	if ok {
		return micro(v / 1e3), rest, true
	}
	rest, ok = scan.Cut(b[n:], "s")
	return orMissing(v, ok), rest, ok
}

func parseTiming(b []byte) timing {
	t := timing{tokens: unknown, rate: missing}
	t.seconds, b, t.seen = cutSeconds(b)
	if !t.seen {
		return t
	}
	b, _ = scan.Cut(b, "/")
	tokens, n := scan.Int(b)
	if n == 0 || n == len(b) || b[n] != ' ' && !scan.IsLetter(b[n]) {
		return t
	}
	t.tokens = tokens
	if open := bytes.IndexByte(b, '('); open >= 0 {
		_, b, _ = bytes.Cut(b[open:], []byte(", "))
		t.rate, _ = cutRate(scan.SkipSpace(b))
	}
	return t
}

// cutRate reads "41.62 tokens per second" or "26.3 t/s". It also returns how far rounding may have moved it.
func cutRate(b []byte) (rate, rounding float64) {
	v, n := scan.Measure(b)
	if unit := scan.SkipSpace(b[n:]); n == 0 || v < 0 || len(unit) == 0 || unit[0]|0x20 != 't' {
		return missing, 0
	}
	return v, halfUnit(b[:n])
}

// rateAfter returns the rate that follows a phrase.
func rateAfter(b []byte, phrase string) float64 {
	rest, ok := scan.After(b, phrase)
	rate, _ := cutRate(rest)
	return orMissing(rate, ok)
}

// halfUnit returns half the place value of a printed number's last digit.
func halfUnit(number []byte) float64 {
	half := 0.5
	for i := len(number) - 1; i >= 0; i-- {
		if !scan.IsDigit(number[i]) {
			return half
		}
		half /= 10
	}
	return 0.5
}

// A block is the timing lines of one request.
type block [stages]timing

func (b *block) any() bool { return b[promptStage].seen || b[evalStage].seen || b[totalStage].seen }

// follows reports whether a line can be the block's next, as against the first of another.
func (b *block) follows(s stage) bool {
	for ; s < stages; s++ {
		if b[s].seen {
			return false
		}
	}
	return true
}

func (b *block) tokens(s stage) int {
	if !b[s].seen {
		return unknown
	}
	return b[s].tokens
}

func (b *block) fill(d *record.Draft) {
	b[promptStage].fill(d, dialect.Prefill)
	b[evalStage].fill(d, dialect.Decode)
	if t := b[totalStage]; t.seen {
		d.Set(record.TotalS, t.seconds)
	}
}

func (t timing) fill(d *record.Draft, p dialect.Phase) {
	if t.seen {
		d.Set(p.Tokens, figure(t.tokens))
		d.Set(p.Seconds, t.seconds)
		d.Set(p.Speed, t.rate)
	}
}
