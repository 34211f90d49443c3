//go:build js

package session

import (
	"encoding/json"
	"slices"

	"tokscope/app/browser"
	"tokscope/app/remote"
	"tokscope/app/wire"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/model/view"
)

// MaxRows is the most rows that a list may show at once. Its window holds as many again either side.
const MaxRows = 40

// linesAbove is how many lines are shown above the one that the user jumped to.
const linesAbove = 5

// A question is the latest request of one Op, and the latest answer.
type question struct {
	sent, answered key
	call           *remote.Call // nil unless the worker is on it
	share          float64
	reply          wire.Reply

	// A list's question has a place in the rows of one subject.
	listed string
	first  int
	seek   bool // first is yet to be found from the view's line
}

// A key is equal for requests that have one answer.
type key struct {
	subject     string
	from, count int
}

func (s *Session) keyOf(r wire.Request) key {
	k := key{from: r.From, count: r.Count}
	r.From, r.Count = 0, 0
	subject, _ := json.Marshal(struct { // plain data with finite numbers
		wire.Request
		Generation int
	}{r, s.generation})
	k.subject = string(subject)
	return k
}

// needs returns the requests behind the view. Each holds only the choices that bear on its
// answer, so that other choices do not have it asked again.
func (s *Session) needs() []wire.Request {
	if len(s.Sources) == 0 {
		return nil
	}
	v := s.View
	common := view.View{Filter: v.Filter, Time: v.Time, Warmup: v.Warmup, Discard: v.Discard, SensorOffset: v.SensorOffset}
	own := common
	var needs []wire.Request
	switch v.Tab {
	case view.Records:
		own.Records = v.Records
		needs = []wire.Request{s.window(wire.Request{Op: wire.Records, View: own})}
	case view.Compare:
		own.Compare = v.Compare
		needs = []wire.Request{{Op: wire.Compare, View: own}}
	case view.Explore:
		own.Question, common.Question.Pattern = v.Question, v.Question.Pattern
		needs = []wire.Request{{Op: wire.Explore, View: own}, {Op: wire.Fields, View: common}}
	case view.Log:
		if own.Log = v.Log; s.source(v.Log.Source) == nil {
			own.Log.Source = ""
		}
		needs = []wire.Request{s.window(wire.Request{Op: wire.Log, View: own})}
		if s.PatternsShown() {
			needs = append(needs, wire.Request{Op: wire.Patterns, View: common})
		}
	default:
		needs = []wire.Request{{Op: wire.Overview, View: common}}
		if s.ComparesSources() {
			needs = append(needs, wire.Request{Op: wire.Compare, View: common})
		}
	}
	if s.Sharing != nil && s.Linkable() {
		needs = append(needs, wire.Request{Op: wire.Link, View: v, Redaction: &s.Sharing.Redaction})
	}
	return needs
}

// ComparesSources reports whether the Overview comes with the proposed comparison.
func (s *Session) ComparesSources() bool { return len(s.Sources) > 1 && s.size() <= quicklyRead }

// PatternsShown reports whether the Log tab lists the patterns. They take a pass over the text,
// so for a large log they wait until they are asked for.
func (s *Session) PatternsShown() bool { return s.wantPatterns || s.size() <= previewFrom }

// ShowPatterns asks for the patterns of a large log.
func (s *Session) ShowPatterns() {
	s.wantPatterns = true
	s.Resume()
}

func (s *Session) question(op wire.Op) *question {
	if s.questions[op] == nil {
		s.questions[op] = &question{}
	}
	return s.questions[op]
}

// window limits a list's request to the rows around its place, which starts afresh with a new subject.
func (s *Session) window(r wire.Request) wire.Request {
	q := s.question(r.Op)
	if subject := s.keyOf(r).subject; subject != q.listed {
		q.listed, q.first, q.seek = subject, 0, r.View.Log.Line > 0
	}
	if !q.seek {
		r.From, r.Count = max(0, q.first/MaxRows-1)*MaxRows, 4*MaxRows
	}
	return r
}

// First returns the position of the first row in view in the list that op fills.
func (s *Session) First(op wire.Op) int { return s.question(op).first }

// Scroll moves that position.
func (s *Session) Scroll(op wire.Op, first int) {
	s.question(op).first = first
	s.Stopped = false
	s.advance()
}

func (s *Session) ask() {
	needs := s.needs()
	s.withdrawQuestions(needs)
	for _, r := range needs {
		q, k := s.question(r.Op), s.keyOf(r)
		// A window that is on its way is let through, or a list would stay still while it is dragged.
		if q.call != nil && q.sent.subject == k.subject {
			continue
		}
		s.engine.Withdraw(q.call)
		if q.call = nil; q.answered != k {
			s.send(q, r, k)
		}
	}
}

func (s *Session) send(q *question, r wire.Request, k key) {
	q.sent, q.share = k, -1
	q.call = s.engine.Send(&remote.Call{
		Request:  r,
		Progress: func(share float64) { q.share = share },
		Done: func(reply wire.Reply, _ []browser.Blob) {
			q.call = nil
			switch {
			case q.seek && reply.Log != nil && k.count == 0:
				q.first, q.seek = max(0, reply.Log.Marked-linesAbove), false
			case reply.Mistake != nil: // the last answer stays while the filter is mended
				q.answered, q.reply.Failure, q.reply.Mistake = k, reply.Failure, reply.Mistake
			default:
				q.answered, q.reply = k, reply
			}
			s.advance()
		},
	})
}

// withdrawQuestions stops those whose Op is not among keep.
func (s *Session) withdrawQuestions(keep []wire.Request) {
	for op, q := range s.questions {
		if !slices.ContainsFunc(keep, func(r wire.Request) bool { return r.Op == op }) {
			s.engine.Withdraw(q.call)
			q.call = nil
		}
	}
}

func (s *Session) forgetAnswers() {
	s.withdrawQuestions(nil)
	clear(s.questions)
}

// asking returns the question that the worker is on, or nil.
func (s *Session) asking() (oldest *question) {
	for _, q := range s.questions {
		if q.call != nil && (oldest == nil || q.call.Before(oldest.call)) {
			oldest = q
		}
	}
	return oldest
}

// replies returns those answers that the view needs and has.
func (s *Session) replies() (replies []wire.Reply) {
	for _, r := range s.needs() {
		if q := s.question(r.Op); q.answered.subject == s.keyOf(r).subject {
			replies = append(replies, q.reply)
		}
	}
	return replies
}

// Unanswered reports whether what is on screen is older than the view.
func (s *Session) Unanswered() bool { return len(s.replies()) < len(s.needs()) }

// Answer returns the latest answer to op, which may be about an earlier view.
func (s *Session) Answer(op wire.Op) wire.Reply { return s.question(op).reply }

// Mistake returns what the engine found wrong in one of the view's filters, or nil.
func (s *Session) Mistake() *filter.Error {
	for _, reply := range s.replies() {
		if reply.Mistake != nil {
			return reply.Mistake
		}
	}
	return nil
}
