package session

import (
	"encoding/json"
	"maps"
	"slices"

	"tokscope/app/host"
	"tokscope/app/remote"
	"tokscope/app/wire"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// A question is the latest request of one Op, and the latest answer.
type question struct {
	sent, answered key
	call           *remote.Call // nil unless the worker is on it
	share          float64
	reply          wire.Reply
	inputs         map[view.Input]string // those that reply was computed with
	list           listPosition          // where the answer is a window of a list
}

// A key is equal for requests that have one answer.
type key struct {
	subject     string
	from, count int
	revision    int
}

func (s *Session) keyOf(r wire.Request) key {
	k := key{from: r.From, count: r.Count, revision: s.revision}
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
	common := v
	common.Tab, common.Records, common.Compare, common.Question, common.Log = "", view.Listing{}, view.Comparison{}, view.Question{}, view.Place{}
	common.Charts = nil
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
		own.Log = v.Log
		own.Log.Wrap = false
		needs = []wire.Request{s.window(wire.Request{Op: wire.Log, View: own})}
		if s.PatternsShown() {
			needs = append(needs, wire.Request{Op: wire.Patterns, View: common})
		}
		if at := s.openedLine; at.Line > 0 {
			needs = append(needs, wire.Request{Op: wire.WholeLine, View: view.View{Log: view.Place{Source: at.Source, Line: at.Line}}})
		}
	default:
		own.Compare = v.Compare // the Overview follows the user's baseline
		needs = []wire.Request{{Op: wire.Overview, View: own}}
	}
	return append(needs, s.sharingNeeds()...)
}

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
		q.call = nil
		if q.answered != k {
			s.send(q, r, k)
		}
	}
}

func (s *Session) send(q *question, r wire.Request, k key) {
	q.sent, q.share = k, -1
	q.call = s.engine.Send(&remote.Call{
		Request:  r,
		Progress: func(share float64) { q.share = share },
		Done: func(reply wire.Reply, _ []host.Blob) {
			q.call = nil
			switch {
			case q.list.seek && reply.Log != nil && k.count == 0:
				q.list.first, q.list.seek = max(0, reply.Log.Marked-linesAbove), false
			case reply.Mistake != nil: // the last answer stays while the filter is mended
				q.answered, q.reply.Failure, q.reply.Mistake = k, reply.Failure, reply.Mistake
			default:
				q.answered, q.reply, q.inputs = k, reply, r.View.Inputs
				if reply.Overview != nil {
					s.useMachine(reply.Overview)
				}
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
	s.generation++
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

// Relation says how the logs were taken to relate. It is nil until an Overview has said so for the view's inputs.
func (s *Session) Relation() *doc.Section {
	q := s.question(wire.Overview)
	if q.reply.Overview == nil || s.View.Tab != view.Overview && !maps.Equal(q.inputs, s.View.Inputs) {
		return nil
	}
	return q.reply.Overview.Relation
}

// Mistake returns what the engine found wrong in one of the view's filters, or nil.
func (s *Session) Mistake() *filter.Error {
	for _, reply := range s.replies() {
		if reply.Mistake != nil {
			return reply.Mistake
		}
	}
	return nil
}
