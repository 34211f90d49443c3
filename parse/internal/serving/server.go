package serving

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	// maxForeignLines is how many foreign lines may come between a server's own before those that any
	// Python program prints are no longer taken for its.
	maxForeignLines = 30
	maxTraceback    = 400
	maxSeries       = 1024
)

// A server is what the readers of this family share: the current start of the engine, its
// events, and the lines that Python, tqdm and Uvicorn print around it.
type server struct {
	sink         *format.Sink
	name         string
	troubles     dialect.Troubles
	pasted       dialect.Pasted
	warmsItself  bool // it sends itself a request once it listens
	warmingUp    bool // and that request is the next
	logsRequests bool // it prints a line of its own for each request that it serves

	scope        *record.Scope
	settled      bool     // this start has served or died, so start-up lines begin another
	reported     []string // the topics that this start has had, of those reported once
	lastStamp    clock.Stamp
	stampLine    int  // of lastStamp
	spoke        bool // a line could only be this engine's
	foreignLines int  // the lines since the last such one
	ownClock     bool // the engine prints the time, so a prefix's is not used
	traceback    int  // the line at which an unfinished traceback began
}

// start returns the scope of the engine's current start.
func (s *server) start(l *text.Line) *record.Scope {
	if s.scope == nil {
		s.scope = s.sink.NewSetup(s.name, l.Number)
		s.takePasted()
	}
	return s.scope
}

// takePasted gives the current start what was pasted beside its log.
func (s *server) takePasted() {
	if s.scope == nil {
		return
	}
	setup := s.scope.Setup()
	s.pasted.GiveTo(setup)
	setup.Device = dialect.DeviceNames(setup.Devices)
	if model, ok := setup.Option("model", "model_path"); ok && setup.Model == "" {
		setup.Model = dialect.ModelName(model.Value)
	}
	if version, ok := setup.Option(s.name); ok {
		setup.Build = cmp.Or(setup.Build, version.Value)
	}
}

// describe returns the setup of the current start, of which l tells.
func (s *server) describe(l *text.Line) *record.Setup {
	s.start(l).Cite(l.Number)
	return s.scope.Setup()
}

func (s *server) reach(l *text.Line, step record.Step) {
	if s.start(l).Setup().Step != record.Ready {
		dialect.Reach(s.describe(l), step, l.Number)
	}
}

// serves notes that the engine is at work, so that start-up lines begin another start.
func (s *server) serves(l *text.Line) {
	s.settled = true
	dialect.Reach(s.start(l).Setup(), record.Ready, l.Number)
}

// freeMemory notes what a rank's GPU had free before the model was loaded. The ranks are taken to be alike.
func (s *server) freeMemory(l *text.Line, free, total float64) {
	dialect.AddDevice(s.describe(l), record.Device{ID: "GPU0", FreeBytes: free, TotalBytes: total, Line: l.Number})
}

// restart ends the current start, unless it is still starting. It reports whether it did.
func (s *server) restart() bool {
	if !s.settled {
		return false
	}
	s.scope, s.settled, s.reported = nil, false, nil
	return true
}

// own notes a line of the engine's with the time that it printed, and returns the time to use.
func (s *server) own(l *text.Line, stamp clock.Stamp) clock.Stamp {
	s.spoke, s.foreignLines = true, 0
	format.Shared[speaker](s.sink).name = s.name
	s.ownClock = s.ownClock || stamp.Form != clock.None
	if !s.ownClock {
		stamp = l.Time
	}
	if stamp.Form != clock.None {
		s.sink.Elapsed(stamp)
		s.lastStamp, s.stampLine = stamp, l.Number
	}
	return stamp
}

// A speaker is the server whose line came last, in a paste that may hold several.
type speaker struct{ name string }

func (s *server) near() bool {
	return s.foreignLines <= maxForeignLines && format.Shared[speaker](s.sink).name == s.name
}

// draft begins a record of the engine's work.
func (s *server) draft(kind record.Kind, l *text.Line, stamp clock.Stamp) *record.Draft {
	s.serves(l)
	d := s.sink.Draft(s.name, kind, l.Number)
	d.Scope = s.start(l)
	d.Stamp(stamp)
	return d
}

func (s *server) event(l *text.Line, stamp clock.Stamp, level string, message []byte) *record.Draft {
	d := dialect.Event(s.sink, s.name, l, s.start(l), level, message)
	d.Stamp(stamp)
	return d
}

// report adds an event with a topic and no figures.
func (s *server) report(l *text.Line, stamp clock.Stamp, topic string, message []byte) {
	d := s.event(l, stamp, record.Warning, message)
	d.SetText(record.Topic, topic)
	s.sink.Add(d)
}

// first reports whether this start meets a topic for the first time.
func (s *server) first(topic string) bool {
	if slices.Contains(s.reported, topic) {
		return false
	}
	s.reported = append(s.reported, topic)
	return true
}

// loaded notes that the model is loaded, which every worker says. Seconds is 0 where unknown.
func (s *server) loaded(l *text.Line, stamp clock.Stamp, seconds float64, message []byte) {
	if !s.first(record.TopicLoad) {
		return
	}
	d := s.event(l, stamp, record.Info, message)
	d.SetText(record.Topic, record.TopicLoad)
	if seconds > 0 {
		d.Set(record.LoadS, seconds)
		s.scope.Setup().LoadS = seconds
	}
	s.sink.Add(d)
}

// allocate notes the memory that one GPU gives to a use.
func (s *server) allocate(l *text.Line, use string, size float64) {
	device := "GPU"
	setup := s.describe(l)
	if gpus := max(setup.TensorParallel, 1) * max(setup.PipelineParallel, 1); gpus > 1 {
		device = "each of " + strconv.Itoa(gpus) + " GPUs"
	}
	dialect.Allocate(setup, record.Allocation{Device: device, Use: use, Bytes: size, Line: l.Number})
}

// message turns a logged message into an event if it is a warning, an error or known trouble.
// Of a traceback, only the line that leads to it and the exception count.
func (s *server) message(l *text.Line, stamp clock.Stamp, level string, message []byte) {
	message = scan.SkipSpace(message)
	switch {
	case dialect.Has(message, "Traceback (most recent"):
		s.traceback = l.Number
		if scan.HasPrefix(message, "Traceback") {
			return
		}
		level = record.Error
	case isException(message):
		s.traceback, level = 0, record.Error
		s.settled = s.settled || s.scope != nil && s.scope.Setup().Step > record.Starting
	case s.inTraceback(l) && level == record.Error, len(message) == 0, scan.HasPrefix(message, "During handling of"),
		scan.HasPrefix(message, "The above exception"):
		return
	}
	t := s.troubles.In(message)
	if t == nil && level == record.Info {
		return
	}
	if t != nil && level != record.Error {
		level = t.Level
	}
	d := s.event(l, stamp, level, message)
	if t != nil && (t.Topic != record.TopicSlowPath || s.first(t.Topic)) {
		t.Describe(d, l, message)
		if t.Topic == record.TopicContextOverflow {
			requestedOutput(d, message)
		}
	}
	s.sink.Add(d)
}

// requestedOutput gives a refusal the length of reply that was asked for, where that counted towards the limit.
func requestedOutput(d *record.Draft, message []byte) {
	if tokens, ok := scan.IntAfter(message, "is too large:"); ok {
		prompt, _ := d.Num(record.Needed)
		d.Set(record.Needed, prompt+float64(tokens))
		d.Set(record.OutputTokens, float64(tokens))
	}
	for _, label := range [...]string{" output tokens and", " in the completion", " tokens for the completion"} {
		before, _, found := bytes.Cut(message, []byte(label))
		if tokens, n := scan.Int(before[bytes.LastIndexByte(before, ' ')+1:]); found && n > 0 && tokens > 0 {
			d.Set(record.OutputTokens, float64(tokens))
		}
	}
}

func (s *server) inTraceback(l *text.Line) bool {
	return s.traceback > 0 && l.Number-s.traceback < maxTraceback
}

// isException reports whether b is the last line of a traceback, such as "torch.OutOfMemoryError: ...".
func isException(b []byte) bool {
	word, rest := dialect.Word(b)
	name, hasText := bytes.CutSuffix(word, []byte(":"))
	if !hasText && len(rest) > 0 || len(name) <= len("Error") {
		return false
	}
	return scan.HasAnySuffix(name, "Error", "Exception") || string(name) == "KeyboardInterrupt"
}

var progressBars = []dialect.Milestone{
	{Opening: "Loading safetensors", Step: record.LoadingWeights},
	{Opening: "Loading pt checkpoint", Step: record.LoadingWeights},
	{Opening: "Capturing ", Step: record.CapturingGraphs},
}

// pythonLine claims the lines that Uvicorn, tqdm and Python print among the engine's own.
func (s *server) pythonLine(l *text.Line, stamp clock.Stamp, b []byte) bool {
	s.foreignLines++
	opensLog := format.Shared[speaker](s.sink).name == "" && s.name != tabbyName && dialect.Has(b, `"POST /`) && (dialect.Has(l.Stream, " pid=") || markAhead(l))
	if !s.near() && !opensLog {
		return false
	}
	if level, message, ok := uvicornLevel(b); ok {
		if s.name != tabbyName && isTabbyMessage(message) {
			return false
		}
		s.uvicorn(l, s.own(l, stamp), level, message)
		return true
	}
	switch {
	case isException(b), scan.HasPrefix(b, "Traceback (most recent"):
		s.message(l, s.own(l, stamp), record.Error, b)
	case s.scope != nil && dialect.StepOf(progressBars, scan.SkipSpace(b)) != record.NoStep:
		s.reach(l, dialect.StepOf(progressBars, scan.SkipSpace(b)))
		s.foreignLines = 0
	case s.inTraceback(l) && scan.HasAnyPrefix(b, " ", `File "`),
		dialect.HasAny(b, "%|", "% Completed |"), scan.HasPrefix(b, "[transformers] "):
		s.foreignLines = 0
	default:
		return false
	}
	return true
}

// levelOf returns the level that a logger prints in capitals.
func levelOf(word []byte) (string, bool) {
	level := scan.LevelNamed(word)
	return level.String(), level != scan.NoLevel && word[len(word)-1] <= 'Z'
}
