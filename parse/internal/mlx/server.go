package mlx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	maxPrompts = 64 // open at once
	// leastWindow is the fewest seconds over which a prefill speed is taken; the last steps of a prompt are a token each.
	leastWindow = 0.25
	leastTokens = 32
)

var serverProgram = dialect.Program{Names: []string{"mlx_lm.server", "mlx_lm server"}}

// server reads mlx_lm.server, which prints an access line as a reply begins and then the progress of its prompt.
type server struct {
	sink      *format.Sink
	pasted    dialect.Pasted
	scope     *record.Scope
	lastStamp clock.Stamp
	requests  int
	open      []*prompt
}

// A prompt is a request whose prefill may be under way. Several at once are told apart by their lengths.
type prompt struct {
	draft       *record.Draft
	id          string
	tokens      int // 0 until a progress line has come
	done        int
	first, last reading // of those that its speed is taken between
}

type reading struct {
	tokens  int
	seconds float64
}

func newServer(sink *format.Sink) format.Reader { return &server{sink: sink} }

func (s *server) Close() { s.flush(0) }

func (s *server) Line(l *text.Line) bool {
	if a, ok := dialect.ReadAccess(l.Text); ok && dialect.Has(l.Text, " - - [") {
		s.access(l, a)
		return true
	}
	e, ok := readEntry(l.Text)
	if !ok || e.logger != nil {
		s.pasted.Read(l, &serverProgram)
		return false
	}
	s.lastStamp = l.Time
	switch progress, isProgress := scan.Cut(e.message, "Prompt processing progress:"); {
	case isProgress && !l.Unended && l.InnerTime.Form != clock.None:
		s.progress(l, progress)
	case scan.HasPrefix(e.message, "Starting httpd"):
		s.flush(0)
		s.scope = nil
		s.start(l)
	case e.level > scan.Info:
		d := dialect.Event(s.sink, serverName, l, s.start(l), e.level.String(), e.message)
		d.Stamp(l.Time)
		s.sink.Add(d)
	}
	return true
}

func (s *server) start(l *text.Line) *record.Scope {
	if s.scope == nil {
		s.scope = s.sink.NewSetup(record.EngineMLX, l.Number)
		s.pasted.GiveTo(s.scope.Setup())
		dialect.Reach(s.scope.Setup(), record.Ready, l.Number)
		model, _ := s.scope.Setup().Option("model")
		dialect.SetModel(s.scope, dialect.ModelName(model.Value))
	}
	return s.scope
}

func (s *server) begin(l *text.Line, stamp clock.Stamp) *prompt {
	s.flush(maxPrompts)
	s.requests++
	p := &prompt{draft: s.sink.Draft(serverName, record.Request, l.Number), id: strconv.Itoa(s.requests)}
	p.draft.Scope = s.start(l)
	p.draft.Stamp(stamp)
	p.draft.SetText(record.RequestID, p.id)
	s.open = append(s.open, p)
	return p
}

func (s *server) access(l *text.Line, a dialect.Access) {
	if !a.Generates() {
		return
	}
	_, rest, _ := strings.Cut(string(l.Text), "[")
	printed, _, _ := strings.Cut(rest, "]")
	stamp := cmp.Or(clock.InLayout("02/Jan/2006 15:04:05", printed), s.lastStamp) // as Python's web server writes it
	a.Fill(s.begin(l, stamp).draft)
}

// progress reads "4096/41061".
func (s *server) progress(l *text.Line, b []byte) {
	done, _ := scan.Int(b)
	tokens, _ := scan.IntAfter(b, "/")
	now := reading{done, l.InnerTime.Seconds}
	p := s.promptAt(tokens, done)
	if p == nil {
		p = s.begin(l, l.Time)
	}
	p.done = done
	if p.tokens == 0 {
		p.tokens, p.first, p.last = tokens, now, now
		p.draft.Set(record.PromptTokens, float64(tokens))
		return
	}
	if now.seconds-p.last.seconds < leastWindow || done-p.last.tokens < leastTokens {
		return
	}
	d := s.sink.Draft(serverName, record.Progress, l.Number)
	d.Scope = s.start(l)
	d.Stamp(l.Time)
	d.SetText(record.RequestID, p.id)
	d.SetText(record.Phase, record.Prefill)
	d.Set(record.PromptTokens, float64(done))
	d.Set(record.PrefillTPS, now.speedSince(p.last))
	s.sink.Add(d)
	p.last = now
	p.draft.Set(record.PrefillTPS, now.speedSince(p.first))
}

func (r reading) speedSince(earlier reading) float64 {
	return float64(r.tokens-earlier.tokens) / (r.seconds - earlier.seconds)
}

// promptAt returns the latest prompt of that length that has come no further, else the first with no progress yet, or nil.
func (s *server) promptAt(tokens, done int) *prompt {
	for _, p := range slices.Backward(s.open) {
		if p.tokens == tokens && p.done < done {
			return p
		}
	}
	for _, p := range s.open {
		if p.tokens == 0 && p.draft.Status == record.OK {
			return p
		}
	}
	return nil
}

func (s *server) flush(keep int) {
	for len(s.open) > keep {
		if p := s.open[0]; p.tokens-p.done >= leastTokens {
			p.draft.Status = record.Unfinished
			p.draft.Unset(record.PrefillTPS)
			p.draft.Set(record.ReachedTokens, float64(p.done))
		}
		s.sink.Add(s.open[0].draft)
		s.open = slices.Delete(s.open, 0, 1)
	}
}
