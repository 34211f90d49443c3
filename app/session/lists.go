package session

import (
	"tokscope/app/wire"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// MaxRows is the most rows that a list may show at once. Its window holds as many again either side.
const MaxRows = 40

// linesAbove is how many lines are shown above the one that the user jumped to.
const linesAbove = 5

// A listPosition is the first row in view among the rows of one subject.
type listPosition struct {
	subject string
	first   int
	seek    bool // first is yet to be found from the view's line
}

// window limits a list's request to the rows around its position, which starts afresh with a new subject.
func (s *Session) window(r wire.Request) wire.Request {
	list := &s.question(r.Op).list
	if subject := s.keyOf(r).subject; subject != list.subject {
		*list = listPosition{subject: subject, seek: r.View.Log.Line > 0}
	}
	if !list.seek {
		r.From, r.Count = max(0, list.first/MaxRows-1)*MaxRows, 4*MaxRows
	}
	return r
}

// First returns the position of the first row in view in the list that op fills.
func (s *Session) First(op wire.Op) int { return s.question(op).list.first }

// Subject identifies the rows of op's latest answer. It stays the same while the list scrolls.
func (s *Session) Subject(op wire.Op) string { return s.question(op).answered.subject }

// OpenLine asks for the whole of a line of the Log tab.
func (s *Session) OpenLine(at doc.Ref) {
	s.CloseLine()
	s.act()
	s.openedLine = at
	s.advance()
}

// CloseLine puts it away.
func (s *Session) CloseLine() {
	s.openedLine = doc.Ref{}
	s.engine.Withdraw(s.question(wire.WholeLine).call)
	delete(s.questions, wire.WholeLine)
}

// OpenedLine returns that line once it has come, or nil.
func (s *Session) OpenedLine() *api.WholeLine {
	if s.openedLine.Line == 0 {
		return nil
	}
	return s.Answer(wire.WholeLine).WholeLine
}

// Scroll moves the first row in view.
func (s *Session) Scroll(op wire.Op, first int) {
	s.question(op).list.first = first
	s.Stopped = false
	s.advance()
}

// sharedView is the view that a share opens on. Where the user has scrolled the Log tab away from
// its marked line, or has marked none, it marks one that is in view.
func (s *Session) sharedView() view.View {
	v, q := s.View, s.question(wire.Log)
	w, first := q.reply.Log, q.list.first
	if v.Tab != view.Log || w == nil {
		return v
	}
	markInView := w.Marked >= first && w.Marked < first+MaxRows
	if i := first + linesAbove - w.From; !markInView && i >= 0 && i < len(w.Lines) {
		v.Log.Source, v.Log.Line = w.Places[i].Source, w.Lines[i].Number
	}
	return v
}
