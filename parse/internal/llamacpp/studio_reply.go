package llamacpp

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const studioFormat = "lmstudio"

// studioReply reads the figures under a reply in LM Studio's chat. A copy may put each part on a line of its own:
//
//	14.20 tok/sec • 480 tokens • 0.65s to first token • Stop reason: EOS Token Found
type studioReply struct {
	sink    *format.Sink
	models  dialect.Models
	through int // the last line of the figures that were read
}

func newStudioReply(sink *format.Sink) format.Reader { return &studioReply{sink: sink} }

func (*studioReply) Close() {}

func (s *studioReply) Line(l *text.Line) bool {
	if l.Number <= s.through {
		return true
	}
	rate, hasRate := numberBefore(l.Text, " tok/sec")
	if !hasRate || bytes.ContainsAny(l.Text, "|{") {
		return false
	}
	figures, last := joinFigures(l)
	_, figures, _ = bytes.Cut(figures, []byte(" tok/sec"))
	tokens, hasTokens := numberBefore(figures, " tokens")
	first, hasFirst := numberBefore(figures, "s to first token")
	if !hasTokens || !hasFirst {
		return false
	}
	d := s.sink.Draft(studioFormat, record.Request, l.Number)
	d.Scope = s.models.Scope(s.sink, record.EngineLMStudio, "", l.Number)
	d.Set(record.DecodeTPS, rate)
	d.Set(record.OutputTokens, tokens)
	d.Set(record.TTFTS, first)
	if reason, ok := scan.After(figures, "Stop reason:"); ok {
		d.Put("Stop reason", record.Str(string(bytes.Trim(reason, bullets))))
		if scan.HasPrefix(reason, "User Stopped") {
			d.Status = record.Cancelled
		}
	}
	dialect.CiteThrough(d, l, last)
	s.sink.Add(d)
	s.through = last
	return true
}

// joinFigures returns l with the parts that follow it on their own lines, and the number of the last.
func joinFigures(l *text.Line) (figures []byte, last int) {
	figures, last = bytes.Clone(l.Text), l.Number
	for next := range l.Ahead() {
		part := bytes.Trim(next.Text, bullets)
		isPart := bytes.HasSuffix(part, []byte(" tokens")) || bytes.HasSuffix(part, []byte("to first token")) || scan.HasPrefix(part, "Stop reason:")
		if dialect.Has(figures, "Stop reason:") || dialect.Has(part, " tok/sec") || len(part) > 0 && !isPart {
			break
		}
		figures = append(append(figures, ' '), part...)
		last = next.Number
	}
	return figures, last
}

// numberBefore returns the number that ends where a phrase first begins.
func numberBefore(b []byte, phrase string) (float64, bool) {
	before, _, found := bytes.Cut(b, []byte(phrase))
	v, ok := scan.Number(before[len(bytes.TrimRight(before, "0123456789.,")):])
	return v, found && ok
}
