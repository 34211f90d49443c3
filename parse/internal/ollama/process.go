package ollama

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// keptSettings are the server's environment variables that its records inherit, since they bear on speed.
var keptSettings = []string{
	"OLLAMA_CONTEXT_LENGTH", "OLLAMA_FLASH_ATTENTION", "OLLAMA_KEEP_ALIVE", "OLLAMA_KV_CACHE_TYPE",
	"OLLAMA_MAX_LOADED_MODELS", "OLLAMA_MAX_QUEUE", "OLLAMA_NUM_PARALLEL", "OLLAMA_SCHED_SPREAD",
}

// defaults are the values, beside 0 and false, that some version prints for a variable that nobody set.
var defaults = map[string][]string{
	"OLLAMA_CONTEXT_LENGTH": {"2048", "4096"}, "OLLAMA_DEBUG": {"INFO"}, "OLLAMA_GO_TEMPLATE": {"true"}, "OLLAMA_HOST": {"http://127.0.0.1:11434"},
	"OLLAMA_KEEP_ALIVE": {"5m0s"}, "OLLAMA_LOAD_TIMEOUT": {"5m0s"}, "OLLAMA_MAX_QUEUE": {"512"}, "OLLAMA_MAX_TRANSFER_STREAMS": {"4"},
	"OLLAMA_NUM_PARALLEL": {"1"}, "OLLAMA_VULKAN": {"true"},
}

// A process is one start of the server, whose facts hold for each of its loads.
type process struct {
	scope     *record.Scope     // its setup, which its first load takes over
	facts     record.Setup      // the build, the options and the devices
	deviceIDs map[string]string // by the id that later lines give
	lines     []int
}

// current returns the scope of the latest load, or before any the server's.
func (s *server) current(l *text.Line) *record.Scope {
	if s.load != nil {
		return s.load.scope
	}
	if s.process.scope == nil {
		s.process.scope = s.sink.NewSetup(record.EngineOllama, l.Number)
	}
	return s.process.scope
}

// processFact reads an entry about the server's start, and reports whether it was one.
func (s *server) processFact(e *entry) bool {
	p := &s.process
	switch {
	case string(e.message) == "server config":
		s.restart()
		p.variables(e.text("env"), e.line.Number)
	case scan.HasPrefix(e.message, "Listening on"):
		if p.facts.Build != "" || s.load != nil {
			s.restart()
		}
		if rest, ok := scan.After(e.message, "(version"); ok && bytes.HasSuffix(rest, []byte(")")) {
			p.facts.Build = string(rest[:len(rest)-1])
		}
	case string(e.message) == "inference compute":
		s.device(e)
	default:
		return false
	}
	if len(p.lines) < maxProcessLines {
		p.lines = append(p.lines, e.line.Number)
	}
	p.describe(s.current(e.line))
	return true
}

const maxProcessLines = 64

func (s *server) restart() {
	s.flushRuns(0)
	s.process, s.load, s.serving = process{}, nil, nil
}

func (p *process) variables(env []byte, line int) {
	for name, raw := range members(env) {
		value := string(raw)
		if strings.HasPrefix(value, "[") { // lists of hosts
			continue
		}
		isDefault := value == "0" || value == "false" || name == "OLLAMA_MODELS" || slices.Contains(defaults[name], value)
		dialect.SetOption(&p.facts, record.Option{Name: name, Value: value, Kind: record.Variable, Line: line, Given: !isDefault})
	}
}

func (s *server) device(e *entry) {
	p := &s.process
	d := record.Device{
		Name:       cmp.Or(string(e.text("description")), string(e.text("name"))),
		Backend:    dialect.BackendOf(string(e.text("library"))),
		TotalBytes: e.size("total"), FreeBytes: e.size("available"),
		Integrated: string(e.text("type")) == "iGPU",
		Line:       e.line.Number,
	}
	switch {
	case d.Backend == record.BackendCPU:
		d.ID, d.Name = record.BackendCPU, "CPU"
	case len(e.text("description")) > 0:
		d.ID = string(e.text("name"))
	default:
		d.ID = cmp.Or(d.Backend, "GPU") + strconv.Itoa(len(p.facts.Devices))
	}
	dialect.AddDevice(&p.facts, d)
	if p.deviceIDs == nil {
		p.deviceIDs = map[string]string{}
	}
	if len(p.deviceIDs) < len(p.facts.Devices) {
		p.deviceIDs[string(e.text("id"))] = d.ID
	}
}

func (p *process) describe(scope *record.Scope) {
	setup := scope.Setup()
	setup.Build, setup.Device = p.facts.Build, dialect.DeviceNames(p.facts.Devices)
	setup.Devices, setup.Options = slices.Clone(p.facts.Devices), slices.Clone(p.facts.Options)
	scope.Put("version", record.Str(setup.Build))
	for _, name := range keptSettings {
		o, _ := setup.Option(name)
		scope.Put(name, dialect.Scalar([]byte(o.Value)))
	}
	for _, line := range p.lines {
		scope.Cite(line)
	}
}

// freeMemory notes what a device has free as a load begins, in place of what it had when the server started.
func freeMemory(setup *record.Setup, d record.Device) {
	if d.ID == "" || d.FreeBytes == 0 {
		return
	}
	for i := range setup.Devices {
		if setup.Devices[i].ID == d.ID {
			setup.Devices[i].FreeBytes = 0
		}
	}
	dialect.AddDevice(setup, d)
}
