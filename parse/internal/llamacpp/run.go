package llamacpp

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// A moment is a line and its time. A time that the log does not give is NaN, which no record stores.
type moment struct {
	line    int
	seconds float64
	wall    clock.Stamp
	timedAt int // the line that printed the time
}

var missing = math.NaN()

func given(v float64) bool { return !math.IsNaN(v) }

// orMissing turns the result of a look-up into one value.
func orMissing(v float64, ok bool) float64 {
	if !ok {
		return missing
	}
	return v
}

// figure is a count as a record's value.
func figure(n int) float64 { return orMissing(float64(n), n != unknown) }

// micro rounds away the noise that arithmetic leaves in a time.
func micro(seconds float64) float64 { return math.Round(seconds*1e6) / 1e6 }

// A run is one start of a process.
type run struct {
	s          *source
	p          *process
	now        moment
	clocked    bool // the times come from the logger's own clock
	stampsSome bool // only some kinds of line have a time, so the others cannot borrow it
	dump       dump

	setup record.Setup
	facts []fact
	lines []int         // that describe the setup
	scope *record.Scope // nil until something needs it, so that a stray line makes no setup

	loading
	serving
	troubles
}

// A fact is a start-up value under the source's name.
type fact struct {
	name  string
	value record.Value
}

func (s *source) newRun(p *process, line int) *run {
	r := &run{s: s, p: p, now: moment{line: line, seconds: missing}}
	r.setup = record.Setup{Line: line, Engine: record.EngineLlamaCpp}
	r.loadStart = missing
	if scan.HasPrefix(p.stream, "ollama") {
		r.setup.Engine = record.EngineOllama
	} else if s.studio {
		r.setup.Engine = record.EngineLMStudio
	}
	return r
}

// restart ends the run and returns the one that begins at m.
func (r *run) restart(m *message) *run {
	next := r.end(m.line.Number)
	next.advance(m)
	return next
}

// end closes the run, and returns the next of its process.
func (r *run) end(line int) *run {
	r.close()
	r.p.run = r.s.newRun(r.p, line)
	return r.p.run
}

// advance moves to m. A line with no time of its own continues the message before it.
func (r *run) advance(m *message) {
	r.now.line = m.line.Number
	switch {
	case m.clocked:
		r.now.seconds, r.clocked = m.clock, true
	case m.stamp.Form != clock.None && !r.clocked:
		r.now.seconds = r.s.Elapsed(m.stamp)
	case r.stampsSome:
		r.now.seconds, r.now.wall = missing, clock.Stamp{}
	}
	if m.stamp.Form != clock.None {
		r.now.wall = m.stamp
	}
	if m.clocked || m.stamp.Form != clock.None {
		r.now.timedAt = r.now.line
	}
}

func (r *run) note(name string, v record.Value) {
	r.noteOption(name, v)
	r.cite()
	if i := slices.IndexFunc(r.facts, func(f fact) bool { return f.name == name }); i >= 0 {
		r.facts[i].value = v
	} else {
		r.facts = append(r.facts, fact{name, v})
	}
}

// commit returns the scope of the run's records, which makes the run a setup of the source.
func (r *run) commit() *record.Scope {
	switch {
	case r.scope != nil:
	case r.hosted != nil:
		r.scope = r.s.NewScope(r.hosted)
	default:
		r.scope = r.s.NewSetup(r.setup.Engine, r.setup.Line)
	}
	return r.scope
}

// isStrayLoaderBlock reports whether the run is so far only a loader block in Ollama's log that belongs to no load.
func (r *run) isStrayLoaderBlock() bool {
	return r.setup.Engine == record.EngineOllama && r.hosted == nil && !r.announced && len(r.slots) == 0
}

// formatOf returns the format of the run's records, given the one that would read them outside Ollama's log.
func (r *run) formatOf(format string) string {
	if r.setup.Engine == record.EngineOllama && r.s.host.Active {
		return dialect.OllamaServerFormat
	}
	return format
}

func (r *run) draft(format string, kind record.Kind, at moment) *record.Draft {
	d := r.s.Draft(r.formatOf(format), kind, at.line)
	r.place(d, at)
	return d
}

// place gives a record its setup and its time.
func (r *run) place(d *record.Draft, at moment) {
	d.Scope = r.scope
	if d.Kind != record.Event || !r.isStrayLoaderBlock() {
		d.Scope = r.commit()
	}
	if d.Kind != record.Event && d.Status != record.Failed {
		dialect.Reach(&r.setup, record.Ready, at.line)
	}
	if given(at.seconds) && at.timedAt != at.line {
		d.Cite(at.timedAt)
	}
	d.Set(record.TimeS, at.seconds)
	d.SetClock(at.wall)
}

// event returns an event at the current line, for the caller to add. The topic may be "".
func (r *run) event(level, topic string, message []byte, task int) *record.Draft {
	d := r.draft(r.s.format, record.Event, r.now)
	d.SetText(record.Level, level)
	d.SetText(record.Topic, topic)
	d.SetBytes(record.Message, message)
	r.setRequest(d, task)
	return d
}

func (r *run) setRequest(d *record.Draft, task int) {
	if task != noTask {
		r.s.scratch = strconv.AppendInt(r.s.scratch[:0], int64(task), 10)
		d.SetBytes(record.RequestID, r.s.scratch)
	}
}

// close adds the open requests and writes out the setup.
func (r *run) close() {
	r.closeTasks()
	if r.scope == nil && !r.worthASetup() {
		return
	}
	defer dialect.GoBackTo(r.s.Sink, r.setup.Line).Restore()
	scope := r.commit()
	for _, line := range r.lines {
		cmp.Or(r.hosted, scope).Cite(line)
	}
	if r.hosted != nil {
		complete(scope.Setup(), r.finalSetup())
	} else {
		r.setup.Instance = scope.Setup().Instance
		*scope.Setup() = r.finalSetup()
	}
	scope.Set(record.Model, record.Str(scope.Setup().Model))
	for _, f := range r.facts {
		scope.Put(f.name, f.value)
	}
	if r.p.port != 0 {
		scope.Put("port", record.Num(float64(r.p.port)))
	}
}

// worthASetup reports whether a run with no records says enough to be shown.
func (r *run) worthASetup() bool {
	return r.setup.Model != "" || r.setup.Layers > 0 || r.setup.Context > 0 || len(r.setup.Memory) > 0 ||
		!r.started && r.setup.Engine != record.EngineOllama && r.setup.Step > record.Starting || r.crashed && (r.built || len(r.setup.Devices) > 0)
}

// finalSetup fills the setup's gaps from the lines that say the same less directly.
func (r *run) finalSetup() record.Setup {
	s := r.setup
	given, _ := s.Option("model", "hf_repo")
	s.Model = cmp.Or(s.Model, r.alias, dialect.ModelName(given.Value))
	// The loader knows no mixes of types: a file named Q4_K_XL is "Q4_K - Medium" there.
	if named := quantInName(s.Model); s.Quant == "" || strings.HasSuffix(named, "L") {
		s.Quant = named
	}
	if len(s.Memory) == 0 {
		s.Memory = r.breakdown
	}
	if s.Context == 0 && (s.Slots > 0 || !r.unifiedKV) {
		s.Context = s.KVTokens / max(s.Slots, 1)
	}
	if !r.unifiedKV {
		s.KVTokens = 0
	} else if s.KVTokens == 0 {
		s.KVTokens = s.Context
	}
	s.Devices = r.devicesInUse(s.Memory)
	s.Device = dialect.DeviceNames(s.Devices)
	return s
}
