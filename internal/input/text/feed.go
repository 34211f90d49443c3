package text

import (
	"context"

	"tokscope/internal/input/flat"
	"tokscope/internal/model/clock"
)

// A browser's workers share no memory, so one that splits lines for another sends each batch as bytes.

// A Feed puts the next batch of a Split in buf, which it may replace. Once it reports false, for whatever
// reason, the Scan goes on by itself from where the last batch ended.
type Feed func(buf []byte) (batch []byte, ok bool)

type sentBatch struct {
	offset, size int64
	count        int
}

// A sentLine's Full and then its Stream lie next in the batch's text.
type sentLine struct {
	time                         clock.Stamp
	number, index                int32
	full, text, stream           int32 // lengths
	marks                        uint32
	redrawn, unended, isPrepared bool
}

// Split does what a Scan with the same options does before it visits the lines, and sends each batch for
// that Scan's Feed. It stops early at a line over MaxLine.
func (s *Source) Split(ctx context.Context, opts Options, send func(batch []byte) error) error {
	sp, err := s.learn(opts)
	if err != nil {
		return err
	}
	var b batch
	if opts.NewPreparer != nil {
		b.preparer = opts.NewPreparer()
	}
	var lines []sentLine
	var texts, out []byte
	for c := opts.chunker(s.blob); c.next(&b) && b.err == nil && b.piece == Whole && ctx.Err() == nil; {
		if sp.split(&b); b.preparer != nil {
			b.preparer.Prepare(b.lines)
		}
		lines, texts = lines[:0], texts[:0]
		for i := range b.lines {
			l := &b.lines[i]
			texts = append(append(texts, l.Full...), l.Stream...)
			lines = append(lines, sentLine{
				l.Time, int32(l.Number), l.Index, int32(len(l.Full)), int32(len(l.Text)), int32(len(l.Stream)),
				l.Marks, l.Redrawn, l.Unended, l.Prepared != nil,
			})
		}
		out = flat.Append(flat.Append(flat.Append(out[:0], []sentBatch{{b.offset, b.size, b.count}}), lines), texts)
		if b.preparer != nil {
			out = b.preparer.AppendWork(out)
		}
		if err := send(out); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// receive fills b from the feed, and reports whether that had a batch.
func (p *pipeline) receive(b *batch) bool {
	sent, ok := p.feed(b.raw)
	if !ok {
		return false
	}
	head, rest := flat.Cut[sentBatch](sent)
	lines, rest := flat.Cut[sentLine](rest)
	texts, work := flat.Cut[byte](rest)
	if len(work) > 0 && b.preparer != nil {
		b.preparer.TakeWork(work)
	}
	b.raw, b.piece, b.err, b.done = sent, Whole, nil, nil
	b.offset, b.size, b.count, b.lines = head[0].offset, head[0].size, head[0].count, b.lines[:0]
	for i := range lines {
		s := &lines[i]
		b.lines = append(b.lines, Line{Number: int(s.number), Redrawn: s.redrawn, Unended: s.unended, Time: s.time, Marks: s.marks, Index: s.index})
		l := &b.lines[i]
		l.Full, l.Text = texts[:s.full], texts[s.full-s.text:s.full]
		if s.stream > 0 {
			l.Stream = texts[s.full:][:s.stream]
		}
		if texts = texts[s.full+s.stream:]; s.isPrepared {
			l.Prepared = b.preparer
		}
	}
	p.chunker.offset = b.offset + b.size
	return true
}
