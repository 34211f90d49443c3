package serving

import (
	"bytes"
	"cmp"
	"math"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const defaultBlockSize = 16

var vllmMilestones = []dialect.Milestone{
	{Opening: "world_size=", Step: record.ConnectingRanks},
	{Opening: "vLLM is using nccl", Step: record.ConnectingRanks},
	{Opening: "Found nccl from library", Step: record.ConnectingRanks},
	{Opening: "generating GPU P2P access cache", Step: record.ConnectingRanks},
	{Opening: "Waiting for creating a placement group", Step: record.ConnectingRanks},
	{Opening: "Starting to load model", Step: record.LoadingWeights},
	{Opening: "Using model weights format", Step: record.LoadingWeights},
	{Opening: "Loading weights took", Step: record.LoadingWeights},
	{Opening: "Model loading took", Step: record.AllocatingCache},
	{Opening: "Loading model weights took", Step: record.AllocatingCache},
	{Opening: "Using cache directory", Step: record.Compiling},
	{Opening: "Dynamo bytecode transform", Step: record.Compiling},
	{Opening: "Compiling a graph", Step: record.Compiling},
	{Opening: "torch.compile t", Step: record.AllocatingCache},
	{Opening: "Available KV cache memory", Step: record.AllocatingCache},
	{Opening: "GPU KV cache size", Step: record.AllocatingCache},
	{Opening: "# GPU blocks", Step: record.AllocatingCache},
	{Opening: "# cuda blocks", Step: record.AllocatingCache},
	{Opening: "Capturing ", Step: record.CapturingGraphs},
	{Opening: "Warming up", Step: record.WarmingUp},
	// An offline engine prints nothing more, and a server that has come this far listens within seconds.
	{Opening: "Graph capturing finished", Step: record.Ready},
	{Opening: "init engine (", Step: record.Ready},
	{Opening: "Supported tasks", Step: record.Ready},
	{Opening: "Route: ", Step: record.Ready},
}

// vllmStartLines are given what follows their opening.
var vllmStartLines = []struct {
	opening string
	read    func(r *vllm, l *text.Line, stamp clock.Stamp, rest []byte)
}{
	{"vLLM API server version", func(r *vllm, l *text.Line, _ clock.Stamp, rest []byte) { r.begin(l, rest) }},
	{"non-default args: {", func(r *vllm, l *text.Line, _ clock.Stamp, rest []byte) { r.arguments(l, rest, true) }},
	{"args: Namespace(", func(r *vllm, l *text.Line, _ clock.Stamp, rest []byte) { r.arguments(l, rest, false) }},
	{"Initializing an LLM engine with config:", func(r *vllm, l *text.Line, _ clock.Stamp, rest []byte) { r.arguments(l, rest, false) }},
	{"init engine (", func(r *vllm, _ *text.Line, stamp clock.Stamp, _ []byte) { r.builtAt = stamp.Seconds }},
	{"Route: ", func(r *vllm, _ *text.Line, stamp clock.Stamp, _ []byte) { r.listeningAt = stamp.Seconds }},
}

// startUp reads a message about the engine's start, and reports whether it was one.
func (r *vllm) startUp(l *text.Line, stamp clock.Stamp, b []byte) bool {
	if step := dialect.StepOf(vllmMilestones, b); step != record.NoStep {
		r.reach(l, step)
	}
	for _, s := range vllmStartLines {
		if rest, ok := scan.Cut(b, s.opening); ok {
			s.read(r, l, stamp, rest)
			r.describe(l)
			return true
		}
	}
	if version, ok := scan.After(b, "█ version"); ok {
		r.begin(l, version)
		return true
	}
	if rest, ok := scan.After(b, "LLM engine ("); ok {
		version, config, _ := bytes.Cut(rest, []byte(")"))
		r.begin(l, bytes.TrimPrefix(version, []byte("v")))
		config, _ = scan.Cut(config, "with config:")
		r.arguments(l, config, false)
		return true
	}
	return r.identity(l, b) || r.sizes(l, b) || r.memory(l, stamp, b)
}

// identity reads the model's architecture, the platform and the library that joins the ranks.
func (r *vllm) identity(l *text.Line, b []byte) bool {
	if l.Unended {
		return false
	}
	if name, ok := scan.Cut(b, "Resolved architecture:"); ok {
		if shape := &r.describe(l).Shape; shape.Architecture == "" { // a second is the draft model's
			shape.Architecture, shape.Line = string(name), l.Number
		}
		return true
	}
	if version, ok := scan.Cut(b, "vLLM is using nccl=="); ok {
		dialect.SetOption(r.describe(l), record.Option{Name: "nccl", Value: string(version), Kind: record.Version, Line: l.Number})
		return true
	}
	return false
}

// begin notes a line that only a starting engine prints. The version may be empty.
func (r *vllm) begin(l *text.Line, version []byte) {
	if r.restart() {
		r.flush()
		clear(r.engines)
		r.totals, r.blockSize, r.builtAt = draftTotals{}, 0, 0
	}
	r.reach(l, record.Starting)
	r.takePasted()
	if s := r.start(l); len(version) > 0 && !l.Unended {
		s.Setup().Build = string(version)
		s.Put("version", record.Str(string(version)))
	}
}

// arguments reads a list of settings. given says that they are those which the user set.
func (r *vllm) arguments(l *text.Line, b []byte, given bool) {
	r.begin(l, nil)
	dialect.SetArguments(r.describe(l), b, record.Option{Line: l.Number, Given: given})
	for name, raw := range dialect.Arguments(b) {
		v := dialect.Literal(raw)
		switch {
		case name == "speculative_config":
			r.speculativeConfig(raw)
		case name == "block_size":
			r.blockSize = dialect.Whole(v)
		case name == "model_tag":
			name = "model"
		case name == "model" && v.String() == "facebook/opt-125m" && r.scope.Setup().Model != "":
			continue // the default of the option that `vllm serve MODEL` leaves unused
		}
		r.argument(name, v)
	}
	if tag, ok := r.scope.Setup().Option("model_tag"); ok {
		tag.Name = "model"
		dialect.SetOption(r.scope.Setup(), tag)
	}
}

// argument notes a setting of vLLM or SGLang.
func (s *server) argument(name string, v record.Value) {
	if !v.Present() || !dialect.Tuning(name) {
		return
	}
	s.scope.Put(name, v)
	switch setup := s.scope.Setup(); name {
	case "model", "model_path":
		dialect.SetModel(s.scope, dialect.ModelName(v.String()))
	case "quantization":
		setup.Quant = v.String()
	case "kv_cache_dtype":
		if v.String() != "auto" {
			setup.KeyType, setup.ValueType = v.String(), v.String()
		}
	case "max_model_len", "max_seq_len", "context_length":
		setup.Context = dialect.Whole(v)
	case "max_num_seqs", "max_running_requests":
		setup.Slots = dialect.Whole(v)
	case "max_num_batched_tokens", "chunked_prefill_size":
		setup.Batch = dialect.Whole(v)
	case "tensor_parallel_size", "tp_size":
		setup.TensorParallel = dialect.Whole(v)
	case "pipeline_parallel_size", "pp_size":
		setup.PipelineParallel = dialect.Whole(v)
	case "data_parallel_size", "dp_size":
		setup.DataParallel = dialect.Whole(v)
	case "speculative_draft_model_path", "speculative_model":
		setup.DraftModel = dialect.ModelName(v.String())
	case "speculative_algorithm":
		setup.DraftModel = cmp.Or(setup.DraftModel, v.String())
	}
}

func (r *vllm) speculativeConfig(raw []byte) {
	var method, model string
	for name, value := range dialect.Arguments(raw[bytes.IndexAny(raw, "({")+1:]) {
		switch v := dialect.Literal(value); name {
		case "method":
			method = v.String()
			r.scope.Put("speculative_config.method", v)
		case "model", "draft_model":
			model = dialect.ModelName(v.String())
		case "num_spec_tokens", "num_speculative_tokens":
			r.scope.Put("num_speculative_tokens", v)
		}
	}
	setup := r.scope.Setup()
	if model == setup.Model {
		model = "" // the model drafts with heads of its own
	}
	setup.DraftModel = cmp.Or(model, method, setup.DraftModel)
}

func (r *vllm) sizes(l *text.Line, b []byte) bool {
	var n int
	counts := func(phrase string) bool {
		rest, ok := scan.Cut(b, phrase)
		v, width := scan.Count(rest)
		n = v
		return ok && width > 0 && v <= math.MaxInt32 && !l.Unended
	}
	switch rest, isChoice := scan.Cut(b, "Using "); {
	case counts("Using max model len"):
		setup := r.describe(l)
		setup.Context = cmp.Or(setup.Context, n) // a second line is the draft model's
	case counts("GPU KV cache size:"):
		r.describe(l).KVTokens = n
	case counts("Chunked prefill is enabled with max_num_batched_tokens="):
		r.describe(l).Batch = n
	case counts("# GPU blocks:"), counts("# cuda blocks:"):
		r.describe(l).KVTokens = n * cmp.Or(r.blockSize, defaultBlockSize)
	case isChoice && dialect.Has(rest, " backend") && !dialect.Has(rest, " for "):
		r.attention(l, rest)
	default:
		return false
	}
	return true
}

// attention reads "Flash Attention backend." or "FLASHINFER attention backend out of ...".
func (r *vllm) attention(l *text.Line, b []byte) {
	name, rest, _ := strings.Cut(string(b), " backend")
	name, named := strings.CutSuffix(name, " attention")
	if !named && rest != "." && !strings.HasPrefix(rest, " on V1") {
		return
	}
	r.start(l).Put("attention_backend", record.Str(name))
	if strings.Contains(strings.ToLower(name), "flash") {
		r.scope.Setup().FlashAttention = "on"
	}
}

func (r *vllm) memory(l *text.Line, stamp clock.Stamp, b []byte) bool {
	for _, phrase := range [...]string{"Model loading took", "Loading model weights took"} {
		if size, ok := gibibytesAfter(b, phrase); ok {
			r.weights(l, stamp, size, b)
			return true
		}
	}
	found := false
	if rest, ok := scan.Cut(b, "Free memory on device ("); ok {
		free, _ := scan.Measure(rest)
		if total, ok := gibibytesAfter(rest, "/"); ok && free >= 0 && free*scan.GiB <= total {
			r.freeMemory(l, free*scan.GiB, total)
		}
	}
	for _, phrase := range [...]string{"total_gpu_memory=", "total_gpu_memory ("} {
		if total, ok := gibibytesAfter(b, phrase); ok {
			r.freeMemory(l, 0, total)
		}
	}
	for _, m := range [...]struct{ opening, before, use string }{
		{"Available KV cache memory:", "memory:", record.UseKVCache},
		{"Memory profiling results:", "kv_cache_size=", record.UseKVCache},
		{"model weights take", "reserved for KV Cache is", record.UseKVCache},
		{"model weights take", "peak memory takes", record.UseCompute},
		{"Free memory on device", "for weight,", record.UseCompute},
		{"Graph capturing finished", "took", record.UseGraphs},
	} {
		if !scan.HasPrefix(b, m.opening) {
			continue
		}
		if size, ok := gibibytesAfter(b, m.before); ok {
			r.allocate(l, m.use, size)
			found = true
		}
	}
	return found
}

// weights reads the line that each worker prints once it holds the model. V0 prints a second for a draft model.
func (r *vllm) weights(l *text.Line, stamp clock.Stamp, size float64, b []byte) {
	if len(r.describe(l).Memory) == 0 {
		r.allocate(l, record.UseWeights, size)
	}
	seconds := 0.0
	if bytes.HasSuffix(b, []byte("seconds")) {
		seconds, _ = scan.MeasureAfter(b, "and ")
	}
	r.loaded(l, stamp, seconds, b)
}

// gibibytesAfter returns the size after a phrase. vLLM and SGLang divide by 2^30 even where they print GB.
func gibibytesAfter(b []byte, phrase string) (float64, bool) {
	rest, found := scan.After(b, phrase)
	v, n := scan.Measure(rest)
	return v * scan.GiB, found && n > 0 && v >= 0 && v < 1e6 && scan.HasPrefix(scan.SkipSpace(rest[n:]), "G")
}
