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
	maxModelNames = 1000
	// echoSeconds is how soon after a load its other waiters repeat that it has finished.
	echoSeconds = 2
)

// loadEndings are the messages after which a load that has not finished never will.
var loadEndings = []string{"error loading llama server", "Load failed", "llama runner terminated", "llama-server terminated"}

// A load is one start of a runner with one model.
type load struct {
	scope            *record.Scope
	blob             string
	launched         bool    // its command line has been seen
	over             bool    // it finished or failed
	used             bool    // a request has ended since it began
	beganAt, endedAt float64 // Unix times
}

// age returns the seconds from the start of the load to an entry, or 0 if either has no time.
func (ld *load) age(e *entry) float64 {
	if ld.beganAt == 0 {
		return 0
	}
	return max(e.stamp.Seconds-ld.beganAt, 0)
}

func (ld *load) unused() bool { return ld != nil && !ld.used }

// loading returns the load under way. Versions differ in which line comes first, so any may begin one.
func (s *server) loading(e *entry) *load {
	if s.load != nil && !s.load.over {
		s.load.scope.Cite(e.line.Number)
		return s.load
	}
	scope := s.current(e.line)
	if s.load != nil {
		scope = s.sink.NewSetup(record.EngineOllama, e.line.Number)
		s.process.describe(scope)
	}
	scope.Cite(e.line.Number)
	s.load = &load{scope: scope, beganAt: e.stamp.Seconds}
	dialect.Reach(scope.Setup(), record.LoadingWeights, e.line.Number)
	return s.load
}

// loadFact reads an entry about a load.
func (s *server) loadFact(e *entry) {
	switch m := e.message; {
	case string(m) == "starting llama runner", string(m) == "Initializing llama server", s.load == nil && scan.HasPrefix(m, "waiting for server to become"):
		s.loading(e)
	case string(m) == "starting mlx runner subprocess":
		s.launchMLX(e)
	case (string(m) == "mlx runner is ready" || string(m) == "Starting llama main loop") && s.load != nil && !s.load.over:
		s.finishLoad(e, s.load.age(e))
	case scan.HasPrefix(m, "model architecture does not currently support parallel"):
		if s.load != nil { // else the first load takes over the server's setup
			s.loading(e)
		}
		s.current(e.line).Setup().SlotsLine = e.line.Number
	case string(m) == "system memory" && s.load != nil && !s.load.over:
		freeMemory(s.loading(e).scope.Setup(), record.Device{ID: record.BackendCPU, TotalBytes: e.size("total"), FreeBytes: e.size("free"), Line: e.line.Number})
	case string(m) == "gpu memory":
		freeMemory(s.loading(e).scope.Setup(), record.Device{ID: s.process.deviceIDs[string(e.text("id"))], FreeBytes: e.size("free"), Line: e.line.Number})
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
		allocation(s.loading(e).scope.Setup(), e, record.UseWeights)
	case string(m) == "kv cache":
		allocation(s.loading(e).scope.Setup(), e, record.UseKVCache)
	case string(m) == "compute graph":
		allocation(s.loading(e).scope.Setup(), e, record.UseCompute)
	case scan.HasPrefix(m, "requested context size too large"):
		s.loading(e).scope.Setup().TrainedContext = e.count("n_ctx_train")
	case len(m) == 0 && e.text("architecture") != nil:
		setup := s.loading(e).scope.Setup()
		setup.Quant = string(e.text("file_type"))
		setup.Shape.Architecture, setup.Shape.Line = string(e.text("architecture")), e.line.Number
		s.nameModel(cmp.Or(string(e.text("name")), string(e.text("architecture"))))
	case scan.HasAnyPrefix(m, "llama runner started in", "llama-server started in"):
		s.loaded(e)
	case slices.Contains(loadEndings, string(m)):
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
	for _, o := range dialect.LlamaCpp.Arguments(command[bytes.Index(command, []byte(" -"))+1:], e.line.Number) {
		if o.Name != "port" && o.Name != "model" {
			o.Given = false // Ollama chose it
			dialect.SetOption(setup, o)
		}
	}
	setup.Batch = dialect.Whole(dialect.Option(command, "--batch-size", "-b"))
	setup.Threads = dialect.Whole(dialect.Option(command, "--threads", "-t"))
	share(ld.scope, dialect.Whole(dialect.Option(command, "--ctx-size", "-c")), dialect.Whole(dialect.Option(command, "--parallel", "-np")))
	setup.KeyType = dialect.Option(command, "--kv-cache-type", "--cache-type-k").String()
	setup.ValueType = dialect.Option(command, "--kv-cache-type", "--cache-type-v").String()
	if dialect.Has(command, "--flash-attn") {
		setup.FlashAttention = "on"
		dialect.SetFlashAttention(setup, dialect.Option(command, "--flash-attn").String())
	}
}

func (s *server) launchMLX(e *entry) {
	if s.load != nil && s.load.launched {
		s.load.over = true
	}
	ld := s.loading(e)
	ld.launched = true
	dialect.SetModel(ld.scope, string(e.text("model")))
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
	if free, ok := scan.Size(bytes.TrimPrefix(e.text("memory.available"), []byte("["))); ok && len(setup.Devices) == 1 {
		freeMemory(setup, record.Device{ID: setup.Devices[0].ID, FreeBytes: free, Line: e.line.Number})
	}
	// Its parts overlap in some versions, so only the totals are taken.
	if full, onGPU := e.size("memory.required.full"), e.size("memory.required.partial"); e.text("memory.required.partial") != nil {
		setup.Memory = nil
		dialect.Allocate(setup, record.Allocation{Device: "GPU", Use: record.UseEstimate, Bytes: onGPU, Line: e.line.Number})
		dialect.Allocate(setup, record.Allocation{Device: "CPU", OnHost: true, Use: record.UseEstimate, Bytes: full - onGPU, Line: e.line.Number})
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
			dialect.SetFlashAttention(setup, v.String())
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
	setup.Memory = slices.DeleteFunc(setup.Memory, func(a record.Allocation) bool { return a.Use == record.UseEstimate })
	dialect.Allocate(setup, record.Allocation{Device: device, OnHost: strings.HasPrefix(device, "CPU"), Use: use, Bytes: e.size("size"), Line: e.line.Number})
}

// noteModelName takes the model's name from llama.cpp's loader, since Ollama logs only a hash.
func (s *server) noteModelName(l *text.Line) {
	b := scan.SkipSpace(l.Text)
	if s.load == nil || s.load.over || !s.load.launched || !scan.HasPrefix(b, "llama_model_loader:") {
		return
	}
	if name, ok := scan.After(b, "general.name str ="); ok {
		s.nameModel(string(name))
		s.load.scope.Cite(l.Number)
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
	s.finishLoad(e, seconds)
}

func (s *server) finishLoad(e *entry, seconds float64) {
	ld := s.loading(e)
	ld.over, ld.endedAt = true, e.stamp.Seconds
	dialect.Reach(ld.scope.Setup(), record.Ready, e.line.Number)
	ld.scope.Setup().LoadS = seconds
	d := s.event(e, record.Info, ld.scope)
	d.SetText(record.Topic, record.TopicLoad)
	d.SetText(record.Model, ld.scope.Setup().Model)
	d.Set(record.LoadS, dialect.Positive(seconds))
	s.sink.Add(d)
}
