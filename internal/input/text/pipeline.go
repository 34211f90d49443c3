package text

import "slices"

// A pipeline hands out batches in order, each with its lines numbered and linked to those ahead.
type pipeline struct {
	chunker  chunker
	splitter *splitter
	parallel int

	splitting   []*batch // begun, in order
	ready       []*batch // numbered, in order
	spare       []*batch
	numbered    position // the end of the last batch that is ready
	interleaved bool     // lines of more than one instance have been seen
}

// next returns the next batch, or nil. Of a growing source it keeps back a batch with too few lines after it.
func (p *pipeline) next() (*batch, error) {
	for !p.enoughAhead() {
		p.begin()
		if len(p.splitting) == 0 {
			if p.chunker.growing {
				return nil, nil
			}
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
	if p.interleaved {
		return ahead >= Lookahead*maxInterleaved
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
		if !p.chunker.next(b) {
			return
		}
		p.splitting = append(p.splitting, b)
		b.done = nil
		if p.parallel == 1 || b.err != nil {
			p.splitter.split(b)
			continue
		}
		b.done = make(chan struct{})
		go func() {
			defer close(b.done)
			p.splitter.split(b)
		}()
	}
}

// number gives a batch's lines what depends on the lines before them.
func (p *pipeline) number(b *batch) {
	instance := []byte(p.numbered.instance)
	for i := range b.lines {
		l := &b.lines[i]
		l.Number += p.numbered.lines + 1
		l.Last += p.numbered.lines + 1
		if i > 0 {
			b.lines[i-1].next = l
		}
		if string(l.Instance) == string(instance) {
			continue
		}
		if l.Instance == nil && (isContinuation(l) || i > 0 && b.lines[i-1].Redrawn) {
			l.Instance = instance
			continue
		}
		p.interleaved = p.interleaved || l.Number > 1
		instance = l.Instance
	}
	b.end.lines, b.end.instance = p.numbered.lines+b.count, string(instance)
	p.numbered = b.end
	if n := len(p.ready); n > 0 {
		before := p.ready[n-1].lines
		before[len(before)-1].next = &b.lines[0]
	}
	p.ready = append(p.ready, b)
}

// isContinuation reports whether a line with no prefix goes on with the entry above it, as in a journal.
func isContinuation(l *Line) bool {
	return len(l.Full) == 0 || l.Full[0] == ' ' || l.Full[0] == '\t'
}

// wait lets the goroutines of an abandoned scan end.
func (p *pipeline) wait() {
	for _, b := range p.splitting {
		if b.done != nil {
			<-b.done
		}
	}
}
