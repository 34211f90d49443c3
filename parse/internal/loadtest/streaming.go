package loadtest

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	// shortestStep is the fewest seconds between two tokens that a stream can have.
	shortestStep = 1e-4
	// wholeReply is the share of the total time at which a first token is the whole reply, where its length is not known.
	wholeReply = 0.9995
)

// isUnstreamed reports whether a test's replies came whole, as they do where the client did not ask
// for a stream or a proxy held it back.
func isUnstreamed(d *record.Draft) bool {
	tokens, hasTokens := d.Num(record.OutputTokens)
	if !hasTokens {
		tokens, hasTokens = d.Num(record.OutputTokens.With(record.Median))
	}
	if hasTokens && tokens < 2 {
		return false
	}
	meanStep, _ := d.Num(record.TPOTS)
	for _, s := range [...]record.Stat{record.Median, record.Mean} {
		ttft, _ := d.Num(record.TTFTS.With(s))
		total, _ := d.Num(record.TotalS.With(s))
		step, hasStep := d.Num(record.TPOTS.With(s))
		switch {
		case ttft <= 0:
		case hasStep && (hasTokens || meanStep > 0) && step < shortestStep:
			return true
		case total > 0 && hasTokens:
			return (total-ttft)/(tokens-1) < shortestStep
		case total > 0:
			return ttft >= total*wholeReply && step < shortestStep
		}
	}
	return false
}

// dropStreamTimes leaves a record whose reply came whole with its total time only.
func dropStreamTimes(d *record.Draft) {
	hasTotal := d.Has(record.TotalS) || d.Has(record.TotalS.With(record.Median))
	for s := record.Mean; s <= record.Max; s++ {
		if ttft, ok := d.Num(record.TTFTS.With(s)); ok && !hasTotal {
			d.Set(record.TotalS.With(s), ttft)
		}
	}
	unset(d, record.TTFTS, record.TPOTS, record.ITLS, record.DecodeTPS, record.DecodeS)
}

// unset removes fields with all their statistics.
func unset(d *record.Draft, fields ...record.Field) {
	for _, f := range fields {
		for s := record.Mean; s <= record.Max; s++ {
			d.Unset(f.With(s))
		}
	}
}

func warnUnstreamed(sink *format.Sink, formatName string, test *record.Draft) {
	const message = "The replies came whole, so there is no time to first token or per output token."
	sink.Add(dialect.Remark(sink, formatName, test.Line, test.Scope, record.Warning, record.TopicNotStreamed, message))
}
