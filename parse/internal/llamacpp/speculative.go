package llamacpp

import (
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// speculative reads the totals of llama-speculative and llama-lookup. Their timing blocks book
// the drafts' verification as prompt, and so say nothing of the reply's speed.
type speculative struct {
	open *record.Draft
}

func (p *speculative) line(s *source, m *message) bool {
	isTitle := (string(m.text) == "draft:" || string(m.text) == "target:") && perfStart(textAfter(m.line)) >= 0
	if !isTitle && !p.figures(s, m) {
		return false
	}
	s.expectRepeat(m.line.Number, 3)
	return true
}

// figures reads "encoded 20 tokens in 0.500 seconds, speed: 40.000 t/s", the same for "decoded", and the counts below them.
func (p *speculative) figures(s *source, m *message) bool {
	isDecode := m.starts("decoded ")
	if (isDecode || m.starts("encoded ")) && dialect.Has(m.text, "seconds, speed:") {
		if !isDecode || p.open == nil || p.open.Has(record.DecodeS) {
			dialect.Flush(s.Sink, &p.open)
			r := s.runOf(m)
			r.started = true
			p.open = r.draft(cliFormat, record.Request, r.now)
		}
		timing{true, orMissing(m.after("tokens in")), m.count("coded"), rateAfter(m.text, "speed:")}.fill(p.open, dialect.PhaseOf(isDecode))
		return true
	}
	switch {
	case p.open == nil:
		return false
	case m.starts("n_drafted ="):
		p.open.Set(record.DraftTokens, figure(m.count("=")))
	case m.starts("n_accept ="):
		p.open.Set(record.DraftAccepted, figure(m.count("=")))
	default:
		return scan.HasAnyPrefix(m.text, "n_draft", "n_predict", "t_draft", "accept ")
	}
	return true
}
