package llamacpp

import (
	"bytes"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// maxProcesses bounds how many servers can write to one log at the same time.
const maxProcesses = 64

// A source is the state that the family's readers share. Every tool prints the same start-up lines,
// and which tool it is shows only afterwards, so each line is read once for them all.
type source struct {
	*format.Sink
	tools         []*tool
	server        *tool  // nil if the user chose another format
	format        string // of the tool that is reading
	names         sourceNames
	studio        bool // the log is LM Studio's
	chats         studioChats
	host          *dialect.Host
	pasted        dialect.Pasted
	perf          perfBlock
	repeatsBy     int // see expectRepeat
	quotedThrough int // the last line of some prompt text that the server quotes

	m         message
	processes []*process // the one that wrote last comes first
	adjacent  bool       // the last line that was not empty was the family's
	spare     []*task
	scratch   []byte
	asked     int   // the index of the tool that was last offered a line
	known     bool  // whether that line is the family's
	owner     *tool // and whose
}

// sourceNames are the source's own field names that the hot paths use.
type sourceNames struct{ slot, progress, similarity, kept record.Name }

// A tool is one format's reader.
type tool struct {
	s       *source
	index   int
	format  string
	awake   bool // its marks are in the source, so it is offered lines and can claim them
	program program
}

// A program reads what one of the family's programs prints, beside the lines that they share.
type program interface {
	// line reports whether m is the program's.
	line(m *message) bool
	// finish adds what it still holds.
	finish()
}

func sourceOf(sink *format.Sink) *source {
	s := format.Shared[source](sink)
	s.Sink, s.host = sink, format.Shared[dialect.Host](sink)
	s.host.Runner = s
	return s
}

// newTool adds a format whose own lines p knows.
func (s *source) newTool(name string, p program) *tool {
	t := &tool{s: s, index: len(s.tools), format: name, program: p}
	s.tools, s.asked = append(s.tools, t), t.index
	return t
}

// Line claims the tool's own lines, and those that all tools print.
func (t *tool) Line(l *text.Line) bool {
	s := t.s
	t.awake = true
	// Readers are asked in order, so one that does not follow the last has a new line.
	if t.index <= s.asked {
		s.read(l, t)
	}
	s.asked = t.index
	if !s.known || s.owner != t {
		return false
	}
	if len(s.processes) > 0 && s.processes[0].run.formatOf(t.format) != t.format {
		s.CreditTo(dialect.OllamaServerFormat)
	}
	return true
}

// Close adds what the tool still holds. The last tool also ends every process.
func (t *tool) Close() {
	t.program.finish()
	if t.index == len(t.s.tools)-1 {
		t.s.flushPerf()
		if len(t.s.processes) > 0 { // a command below the log
			t.s.pasted.GiveTo(&t.s.processes[0].run.setup)
		}
		for _, p := range slices.Backward(t.s.processes) {
			p.run.close()
		}
	}
}

// read works out whose line l is. first is the tool that was asked first.
func (s *source) read(l *text.Line, first *tool) {
	s.known = false
	if l.Text[0] == '{' && scan.HasPrefix(l.Text, jsonOpening) && s.readJSONL(l, first) {
		return
	}
	for rest := l.Text; len(rest) > 0; {
		b := rest
		rest = nil
		if len(b) >= shortestPair || len(b) < len(l.Text) {
			b, rest = cutTiming(b)
		}
		m := &s.m
		m.parse(l, b)
		owner := s.readMessage(m, first)
		if owner == nil && (l.Marks != 0 || s.adjacent) && m.unwrap(b) {
			owner = s.readMessage(m, first)
		}
		s.adjacent = owner != nil
		if s.adjacent {
			s.owner, s.known = owner, true
		}
	}
	if !s.known {
		s.pasted.Read(l, &dialect.LlamaCpp)
	}
}

// readMessage returns the tool that knew m, or nil.
func (s *source) readMessage(m *message, first *tool) *tool {
	if m.speaker == plain && m.level == noLevel && s.inDump(m) {
		return s.ownerOfCommon(first)
	}
	// The server is the last tool, and writes by far the most lines.
	for i := len(s.tools) - 1; i >= 0; i-- { // without inlining, slices.Backward allocates
		t := s.tools[i]
		s.format = t.format
		if t.program.line(m) {
			return t
		}
	}
	owner := s.ownerOfCommon(first)
	s.format = owner.format
	if !s.commonLine(m) {
		return nil
	}
	return owner
}

// ownerOfCommon returns the tool to credit with a line that any of them may print.
func (s *source) ownerOfCommon(first *tool) *tool {
	if s.server != nil && (s.studio || len(s.processes) > 0 && s.processes[0].run.announced) {
		return s.server
	}
	return first
}

// A process is whatever writes under one outer prefix and one router port. It may start many times.
type process struct {
	stream []byte
	port   int
	run    *run
	waking bool // it is loading its model again after a sleep
}

// find returns the process that wrote under a prefix and a port, or nil.
func (s *source) find(stream []byte, port int) *process {
	for i, p := range s.processes {
		if p.port == port && string(p.stream) == string(stream) {
			if i > 0 {
				copy(s.processes[1:i+1], s.processes[:i])
				s.processes[0] = p
			}
			return p
		}
	}
	return nil
}

func (s *source) process(l *text.Line, port int) *process {
	if p := s.find(l.Stream, port); p != nil {
		return p
	}
	if last := len(s.processes) - 1; last+1 == maxProcesses {
		s.processes[last].run.close()
		s.processes = s.processes[:last]
	}
	p := &process{stream: bytes.Clone(l.Stream), port: port}
	p.run = s.newRun(p, l.Number)
	s.processes = slices.Insert(s.processes, 0, p)
	return p
}

// latest returns the run that wrote last, for what reaches a tool as a table or an object.
func (s *source) latest(line int) *run {
	if len(s.processes) == 0 {
		s.process(&text.Line{Number: line}, 0)
	}
	r := s.processes[0].run
	r.now.line = line
	return r
}

// runOf returns the run that wrote m, moved on to m's line and time. Call it only for the family's lines.
func (s *source) runOf(m *message) *run {
	r := s.process(m.line, m.port).run
	// Threads may print slightly out of order.
	const disorder = 1
	if m.clocked && r.clocked && m.clock < r.now.seconds-disorder {
		return r.restart(m)
	}
	r.advance(m)
	return r
}
