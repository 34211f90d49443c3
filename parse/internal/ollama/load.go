package ollama

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const (
	maxDevices    = 16
	maxModelNames = 1000
	// echoSeconds is how soon after a load its other waiters repeat that it has finished.
	echoSeconds = 2
)

// keptSettings are the server's environment variables that bear on speed.
var keptSettings = []string{
	"OLLAMA_CONTEXT_LENGTH", "OLLAMA_FLASH_ATTENTION", "OLLAMA_KEEP_ALIVE", "OLLAMA_KV_CACHE_TYPE",
	"OLLAMA_MAX_LOADED_MODELS", "OLLAMA_MAX_QUEUE", "OLLAMA_NUM_PARALLEL", "OLLAMA_SCHED_SPREAD",
}

// A process is one start of the server, whose facts hold for each of its loads.
type process struct {
	scope     *record.Scope // its setup, which its first load takes over
	version   string
	devices   []string
	settings  map[string]record.Value
	toldNoGPU bool
}

// A load is one start of a runner with one model.
type load struct {
	scope    *record.Scope
	blob     string
	launched bool    // its command line has been seen
	over     bool    // it finished or failed
	used     bool    // a request has ended since it began
	endedAt  float64 // Unix time
	failure  string  // the topic reported for it
}

func (ld *load) unused() bool { return ld != nil && !ld.used }

// current returns the scope of the latest load, or before any the server's.
func (s *server) current(l *text.Line) *record.Scope {
	if s.load != nil {
		return s.load.scope
	}
	if s.process.scope == nil {
		s.process.scope = s.sink.NewSetup(engine, l.Number)
	}
	return s.process.scope
}

// processFact reads an entry about the server's start, and reports whether it was one.
func (s *server) processFact(e *entry) bool {
	p := &s.process
	switch {
	case string(e.message) == "server config":
		s.restart()
		for name, value := range members(e.text("env")) {
			if slices.Contains(keptSettings, name) {
				p.settings[name] = dialect.Scalar(value)
			}
		}
	case scan.HasPrefix(e.message, "Listening on"):
		if p.version != "" || s.load != nil {
			s.restart()
		}
		if rest, ok := scan.After(e.message, "(version"); ok && bytes.HasSuffix(rest, []byte(")")) {
			p.version = string(rest[:len(rest)-1])
		}
	case string(e.message) == "inference compute":
		s.device(e)
	default:
		return false
	}
	p.describe(s.current(e.line))
	return true
}

func (s *server) restart() {
	s.process, s.load, s.serving = process{settings: map[string]record.Value{}}, nil, nil
}

func (s *server) device(e *entry) {
	name := cmp.Or(string(e.text("description")), string(e.text("name")), string(e.text("library")))
	if string(e.text("library")) == "cpu" {
		name = "CPU"
		if !s.process.toldNoGPU {
			e.message = []byte("inference compute: no GPU was found, only the CPU")
			s.trouble(e, &dialect.Trouble{Topic: record.TopicNoGPU, Level: record.Warning})
		}
	}
	if name != "" && len(s.process.devices) < maxDevices {
		s.process.devices = append(s.process.devices, name)
	}
}

func (p *process) describe(scope *record.Scope) {
	setup := scope.Setup()
	setup.Build, setup.Device = p.version, strings.Join(p.devices, ", ")
	scope.Put("version", record.Str(p.version))
	for _, name := range keptSettings {
		scope.Put(name, p.settings[name])
	}
}

// loading returns the load under way. Versions differ in which line comes first, so any may begin one.
func (s *server) loading(e *entry) *load {
	if s.load != nil && !s.load.over {
		return s.load
	}
	scope := s.current(e.line)
	if s.load != nil {
		scope = s.sink.NewSetup(engine, e.line.Number)
		s.process.describe(scope)
	}
	s.load = &load{scope: scope}
	return s.load
}

// loadFact reads an entry about a load.
func (s *server) loadFact(e *entry) {
	switch m := e.message; {
	case string(m) == "starting llama runner", s.load == nil && scan.HasPrefix(m, "waiting for server to become"):
		s.loading(e)
	case scan.HasPrefix(m, "starting "):
		s.launch(e)
	case string(m) == "offload", scan.HasPrefix(m, "offload to "):
		estimate(s.loading(e).scope, e)
	case string(m) == "load":
		if request := e.text("request"); !dialect.Has(request, "Operation:close") && len(request) > 0 {
			loadRequest(s.loading(e).scope, request)
		}
	case scan.HasPrefix(m, "offloaded "):
		offloaded(s.loading(e).scope.Setup(), e)
	case string(m) == "model weights":
		allocation(s.loading(e).scope.Setup(), e, "weights")
	case string(m) == "kv cache":
		allocation(s.loading(e).scope.Setup(), e, "KV cache")
	case string(m) == "compute graph":
		allocation(s.loading(e).scope.Setup(), e, "compute")
	case scan.HasPrefix(m, "requested context size too large"):
		s.loading(e).scope.Setup().TrainedContext = e.count("n_ctx_train")
	case len(m) == 0 && e.text("architecture") != nil:
		s.loading(e).scope.Setup().Quant = string(e.text("file_type"))
		s.nameModel(cmp.Or(string(e.text("name")), string(e.text("architecture"))))
	case scan.HasPrefix(m, "llama runner started in"), scan.HasPrefix(m, "llama-server started in"):
		s.loaded(e)
	case string(m) == "error loading llama server", string(m) == "Load failed":
		if s.load != nil {
			s.load.over = true
		}
	}
}

// launch reads a runner's command line. One with no model only looks for GPUs.
func (s *server) launch(e *entry) {
	command := e.text("cmd")
	model := dialect.Option(command, "--model", "-m")
	if !model.Present() {
		return
	}
	if s.load != nil && s.load.launched {
		s.load.over = true
	}
	ld := s.loading(e)
	ld.launched, ld.blob = true, blobName(command, model.String())
	setup := ld.scope.Setup()
	setup.Model = cmp.Or(s.models[ld.blob], ld.blob)
	setup.Batch = dialect.Whole(dialect.Option(command, "--batch-size", "-b"))
	setup.Threads = dialect.Whole(dialect.Option(command, "--threads", "-t"))
	share(ld.scope, dialect.Whole(dialect.Option(command, "--ctx-size", "-c")), dialect.Whole(dialect.Option(command, "--parallel", "-np")))
	setup.KeyType = dialect.Option(command, "--kv-cache-type", "--cache-type-k").String()
	setup.ValueType = dialect.Option(command, "--kv-cache-type", "--cache-type-v").String()
	if dialect.Has(command, "--flash-attn") {
		setup.FlashAttention = "on"
		if mode := dialect.Option(command, "--flash-attn").String(); mode == "off" || mode == "auto" {
			setup.FlashAttention = mode
		}
	}
}

// blobName returns the start of a model's hash, as `ollama list` shortens one. Its path may hold spaces.
func blobName(command []byte, path string) string {
	const short = len("sha256-") + 12
	if i := bytes.Index(command, []byte("sha256-")); i >= 0 && i+short <= len(command) {
		return string(command[i : i+short])
	}
	return dialect.ModelName(path)
}

// share notes a KV cache that is divided among parallel requests.
func share(scope *record.Scope, tokens, slots int) {
	if tokens == 0 {
		return
	}
	setup := scope.Setup()
	setup.Slots, setup.Context = slots, tokens/max(slots, 1)
	scope.Put("num_ctx", record.Num(float64(setup.Context)))
}

// estimate reads what the scheduler of older versions expects a model to need.
func estimate(scope *record.Scope, e *entry) {
	setup := scope.Setup()
	if layers := e.count("layers.model"); layers > 0 && e.text("layers.offload") != nil {
		setup.GPULayers, setup.Layers, setup.OffloadLine = e.count("layers.offload"), layers, e.line.Number
		scope.Put("layers.model", record.Num(float64(layers)))
		scope.Put("layers.offload", record.Num(float64(setup.GPULayers)))
	}
	// Its parts overlap in some versions, so only the totals are taken.
	if full, onGPU := e.size("memory.required.full"), e.size("memory.required.partial"); e.text("memory.required.partial") != nil {
		setup.Memory = nil
		dialect.Allocate(setup, record.Allocation{Device: "GPU", Use: dialect.EstimatedUse, Bytes: onGPU})
		dialect.Allocate(setup, record.Allocation{Device: "CPU", OnHost: true, Use: dialect.EstimatedUse, Bytes: full - onGPU})
	}
}

func loadRequest(scope *record.Scope, request []byte) {
	setup := scope.Setup()
	var tokens, slots int
	for name, raw := range members(request) {
		switch v := dialect.Scalar(raw); name {
		case "Parallel":
			slots = dialect.Whole(v)
		case "KvSize":
			tokens = dialect.Whole(v)
		case "BatchSize":
			setup.Batch = dialect.Whole(v)
		case "NumThreads":
			setup.Threads = dialect.Whole(v)
		case "KvCacheType":
			setup.KeyType, setup.ValueType = v.String(), v.String()
		case "FlashAttention":
			setup.FlashAttention = map[string]string{"true": "on", "Enabled": "on", "false": "off", "Disabled": "off", "Auto": "auto"}[v.String()]
		}
	}
	share(scope, tokens, slots)
}

// offloaded reads "offloaded 43/65 layers to GPU", as Ollama's own engine logs it.
func offloaded(setup *record.Setup, e *entry) {
	onGPU, _ := scan.IntAfter(e.message, "offloaded")
	if layers, ok := scan.IntAfter(e.message, "/"); ok && dialect.Has(e.message, "layers") {
		setup.GPULayers, setup.Layers, setup.OffloadLine = onGPU, layers, e.line.Number
	}
}

func allocation(setup *record.Setup, e *entry, use string) {
	device := cmp.Or(string(e.text("device")), string(e.text("buffer")), string(e.text("backend")))
	setup.Memory = slices.DeleteFunc(setup.Memory, func(a record.Allocation) bool { return a.Use == dialect.EstimatedUse })
	dialect.Allocate(setup, record.Allocation{Device: device, OnHost: strings.HasPrefix(device, "CPU"), Use: use, Bytes: e.size("size")})
}

// overhear takes the model's name from llama.cpp's loader, since Ollama logs only a hash.
func (s *server) overhear(b []byte) {
	if s.load == nil || s.load.over || !s.load.launched || !scan.HasPrefix(b, "llama_model_loader:") {
		return
	}
	if name, ok := scan.After(b, "general.name str ="); ok {
		s.nameModel(string(name))
	}
}

func (s *server) nameModel(name string) {
	if name == "" {
		return
	}
	s.load.scope.Setup().Model = name
	if len(s.models) < maxModelNames && s.load.blob != "" {
		s.models[s.load.blob] = name
	}
}

func (s *server) loaded(e *entry) {
	seconds, ok := scan.MeasureAfter(e.message, "started in")
	if !ok || !bytes.HasSuffix(e.message, []byte("seconds")) {
		return
	}
	if ld := s.load; ld != nil && ld.over && math.Abs(e.stamp.Seconds-ld.endedAt) < echoSeconds && math.Abs(seconds-ld.scope.Setup().LoadS) < echoSeconds {
		return
	}
	ld := s.loading(e)
	ld.over, ld.endedAt = true, e.stamp.Seconds
	ld.scope.Setup().LoadS = seconds
	d := s.event(e, record.Info, ld.scope)
	d.SetText(record.Topic, record.TopicLoad)
	d.SetText(record.Model, ld.scope.Setup().Model)
	d.Set(record.LoadS, seconds)
	s.sink.Add(d)
}
