package redact

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// Options adjust a Copy.
type Options struct {
	// Keep, if set, has the only lines to write. The others are left empty.
	Keep *record.LineSet
	// InPlace hides a user or host name only where its place gives it away. Use it
	// where the name is also a word that the log's format needs.
	InPlace bool
}

// Learn finds the names that a log gives away. Call it for every log of a share before any is copied.
func (r *Redactor) Learn(ctx context.Context, log *Log) error {
	p := pass{Redactor: r, log: log, inPlace: true}
	return log.scan(ctx, func(l *text.Line) {
		wasIdle := p.isIdle()
		applied := p.find(l)
		if applied || len(p.found) > 0 || !wasIdle || !p.isIdle() {
			log.sensitive.Add(l.Number)
		}
		p.learn()
	})
}

// Copy writes a log to dst, redacted. It writes the lines as the readers see them: in UTF-8,
// with no colour codes, and joined where they were wrapped.
func (r *Redactor) Copy(ctx context.Context, dst io.Writer, log *Log, opts Options) error {
	p := pass{Redactor: r, log: log, inPlace: opts.InPlace}
	out := bufio.NewWriterSize(dst, 256<<10)
	err := log.scan(ctx, func(l *text.Line) {
		if log.sensitive.Has(l.Number) || !p.isIdle() {
			p.find(l) // also in a line that is left out, which may begin a reply or a table
		} else {
			p.line, p.found = l.Full, p.found[:0]
			p.findValues(len(p.line), knownNameRule)
		}
		b := out.AvailableBuffer()
		if opts.Keep == nil || opts.Keep.Has(l.Number) {
			p.findChosenWords()
			b = l.AppendEnd(p.replaced(b))
		} else if !l.Redrawn && (l.Piece == text.Whole || l.Piece == text.Last) {
			b = append(b, '\n')
		}
		_, _ = out.Write(b) // the buffer keeps its first error
	})
	return cmp.Or(err, out.Flush())
}

// A match is a stretch of a line to replace.
type match struct {
	from, to int
	kind     kind
	// reveals says that the stretch is a name wherever else it stands.
	reveals bool
}

// A pass goes through one log. It holds the line in hand, and what carries over to the next.
type pass struct {
	*Redactor
	log     *Log
	inPlace bool

	line  []byte
	found []match

	chat    chatState
	nested  nestedState
	columns columnState
}

// isIdle reports whether nothing carries over to the next line.
func (p *pass) isIdle() bool {
	return p.chat == chatState{} && p.nested.depth == 0 && p.columns.contents == nil
}

func (p *pass) hide(from, to int, k kind) {
	if to > from {
		p.found = append(p.found, match{from, to, k, false})
	}
}

// hideName is hide for a name that its place proves.
func (p *pass) hideName(from, to int, k kind) {
	if to > from {
		p.found = append(p.found, match{from, to, k, true})
	}
}

// find lists what to replace in a line. It reports whether some rule applied to one of its words.
func (p *pass) find(l *text.Line) bool {
	p.line, p.found = l.Full, p.found[:0]
	if l.Piece != text.Whole {
		return p.findValues(len(p.line), allRules)
	}
	if p.nested.depth > 0 && isLogLine(l) {
		p.nested = nestedState{} // the engine cut the list short
	}
	end := p.findConversation(l)
	p.findJournalHost()
	p.findShellPrompt(len(l.Full) - len(l.Text))
	p.findColumns(l)
	p.findCells(l)
	return p.findValues(end, allRules)
}

func (p *pass) learn() {
	for _, m := range p.found {
		if m.reveals {
			p.learnName(m.kind, p.line[m.from:m.to])
		}
	}
}

func (p *pass) findChosenWords() {
	for k, word := range p.words {
		if !word.InBytes(p.line) {
			continue
		}
		for i, n := 0, p.lengths[k]; i+n <= len(p.line); i++ {
			if word.InBytes(p.line[i : i+n]) {
				p.hide(i, i+n, chosenWord)
				i += n - 1
			}
		}
	}
}

// replaced appends the line with a stand-in for each match. Of two that overlap, the later keeps only its end.
func (p *pass) replaced(b []byte) []byte {
	slices.SortStableFunc(p.found, func(a, b match) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	done := 0
	for _, m := range p.found {
		if m.to > done {
			from := max(m.from, done)
			b = append(b, p.line[done:from]...)
			b = append(b, p.standIn(m.kind, p.line[from:m.to])...)
			done = m.to
		}
	}
	return append(b, p.line[done:]...)
}
