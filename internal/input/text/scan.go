package text

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
)

const (
	defaultChunk = 256 << 10
	headSize     = 256 << 10
)

var errChanged = errors.New("the file has changed since it was read")

// Options adjust a Scan. No result depends on ChunkSize.
type Options struct {
	ChunkSize int // 0 for the usual
	// Head is given the lines in the first 256 KiB, before any is visited.
	Head func([]Line)
	// Mark may set Line.Marks. It is called from several goroutines.
	Mark func(*Line)
	// NewPreparer, if set, is used where there are several cores.
	NewPreparer func() Preparer
	// Feed, if set, gives batches that are split already.
	Feed Feed
	// Progress is told how many bytes are done, after each chunk.
	Progress func(done int64)

	maxLine int
}

func (o Options) chunker(blob Blob) chunker {
	return chunker{blob: blob, size: cmp.Or(o.ChunkSize, defaultChunk), maxLine: cmp.Or(o.maxLine, MaxLine)}
}

// Scan calls visit for each line in order. Chunks are split and cleaned on all cores.
func (s *Source) Scan(ctx context.Context, opts Options, visit func(*Line)) error {
	sp, err := s.learn(opts)
	if err != nil {
		return err
	}
	p := pipeline{
		chunker:  opts.chunker(s.blob),
		splitter: sp,
		preparer: opts.NewPreparer,
		feed:     opts.Feed,
		parallel: min(runtime.GOMAXPROCS(0), 8),
	}
	defer p.wait()
	var index []mark
	for {
		b, err := p.next()
		if b == nil || err != nil {
			if err == nil && s.index == nil {
				s.index, s.lines = index, p.numbered
			}
			return err
		}
		if b.piece == Whole || b.piece == First {
			index = append(index, mark{b.lines[0].Number, b.offset})
		}
		for i := range b.lines {
			visit(&b.lines[i])
		}
		if opts.Progress != nil {
			opts.Progress(b.offset + b.size)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		p.spare = append(p.spare, b)
	}
}

// learn reads the start of the source, for the prefixes that one line cannot give away.
func (s *Source) learn(opts Options) (*splitter, error) {
	raw, err := readMore(s.blob, 0, nil, headSize)
	if err != nil {
		return nil, err
	}
	if end := bytes.LastIndexByte(raw, '\n'); end > 0 && len(raw) == headSize {
		raw = raw[:end]
	}
	sp, head := &splitter{}, &batch{raw: raw}
	sp.split(head)
	sp.jobs = slices.ContainsFunc(head.lines, func(l Line) bool { return jobPrefixLen(l.Full) > 0 })
	if sp.indented = isIndented(head.lines); sp.jobs || sp.indented {
		sp.split(head)
	}
	sp.services, sp.mark = learnServices(head.lines), opts.Mark
	if opts.Head != nil {
		sp.split(head)
		opts.Head(head.lines)
	}
	return sp, nil
}

// A pipeline hands out batches in order, each with its lines numbered and linked to those ahead.
type pipeline struct {
	chunker  chunker
	splitter *splitter
	preparer func() Preparer
	feed     Feed
	parallel int

	splitting []*batch // begun, in order
	ready     []*batch // numbered, in order
	spare     []*batch
	numbered  int // lines so far
}

func (p *pipeline) next() (*batch, error) {
	for !p.enoughAhead() {
		p.begin()
		if len(p.splitting) == 0 {
			break
		}
		b := p.splitting[0]
		p.splitting = slices.Delete(p.splitting, 0, 1)
		if b.done != nil {
			<-b.done
		}
		if b.err != nil {
			return nil, b.err
		}
		p.number(b)
	}
	if len(p.ready) == 0 {
		return nil, nil
	}
	b := p.ready[0]
	p.ready = slices.Delete(p.ready, 0, 1)
	return b, nil
}

func (p *pipeline) enoughAhead() bool {
	ahead := 0
	for i, b := range p.ready {
		if b.piece != Whole {
			return true
		}
		if i > 0 {
			ahead += len(b.lines)
		}
	}
	return ahead >= Lookahead
}

// begin reads chunks until every core has two to split. With one core it splits one at once.
func (p *pipeline) begin() {
	for len(p.splitting) < 2*p.parallel-1 {
		b := &batch{}
		if n := len(p.spare); n > 0 {
			b, p.spare = p.spare[n-1], p.spare[:n-1]
		}
		// A preparer that has taken another's work cannot do its own.
		if p.preparer != nil && (b.preparer == nil || b.fed && p.feed == nil) {
			b.preparer, b.fed = p.preparer(), false
		}
		if p.feed != nil {
			if b.fed = p.receive(b); b.fed {
				p.splitting = append(p.splitting, b)
			} else {
				p.feed = nil
			}
			continue
		}
		if !p.chunker.next(b) {
			return
		}
		p.splitting = append(p.splitting, b)
		if b.done = nil; p.parallel == 1 || b.err != nil {
			p.splitter.split(b)
			continue
		}
		b.done = make(chan struct{})
		go func() {
			defer close(b.done)
			if p.splitter.split(b); b.preparer != nil && b.piece == Whole {
				b.preparer.Prepare(b.lines)
			}
		}()
	}
}

func (p *pipeline) number(b *batch) {
	for i := range b.lines {
		b.lines[i].Number += p.numbered + 1
		if i > 0 {
			b.lines[i-1].next = &b.lines[i]
		}
	}
	p.numbered += b.count
	if n := len(p.ready); n > 0 {
		before := p.ready[n-1].lines
		before[len(before)-1].next = &b.lines[0]
	}
	p.ready = append(p.ready, b)
}

// wait lets the goroutines of an abandoned scan end.
func (p *pipeline) wait() {
	for _, b := range p.splitting {
		if b.done != nil {
			<-b.done
		}
	}
}
