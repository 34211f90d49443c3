package serving

import (
	"bytes"
	"cmp"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const defaultBlockSize = 16

// startUp reads a message about the engine's start, and reports whether it was one.
func (r *vllm) startUp(l *text.Line, stamp clock.Stamp, b []byte) bool {
	if rest, ok := scan.Cut(b, "vLLM API server version"); ok {
		r.begin(l, rest)
	} else if rest, ok := scan.After(b, "█ version"); ok {
		r.begin(l, rest)
	} else if rest, ok := scan.Cut(b, "non-default args: {"); ok {
		r.arguments(l, rest)
	} else if rest, ok := scan.Cut(b, "args: Namespace("); ok {
		r.arguments(l, rest)
	} else if rest, ok := scan.After(b, "LLM engine ("); ok {
		version, config, _ := bytes.Cut(rest, []byte(")"))
		r.begin(l, bytes.TrimPrefix(version, []byte("v")))
		config, _ = scan.Cut(config, "with config:")
		r.arguments(l, config)
	} else if rest, ok := scan.Cut(b, "Initializing an LLM engine with config:"); ok {
		r.arguments(l, rest)
	} else {
		return r.milestone(stamp, b) || r.sizes(l, b) || r.memory(l, stamp, b)
	}
	return true
}

func (r *vllm) milestone(stamp clock.Stamp, b []byte) bool {
	switch {
	case scan.HasPrefix(b, "init engine ("):
		r.builtAt = stamp.Seconds
	case scan.HasPrefix(b, "Route: "):
		r.listeningAt = stamp.Seconds
	default:
		return false
	}
	return true
}

// begin notes a line that only a starting engine prints. The version may be empty.
func (r *vllm) begin(l *text.Line, version []byte) {
	if r.restart() {
		r.flush()
		clear(r.engines)
		r.totals, r.blockSize, r.builtAt = draftTotals{}, 0, 0
	}
	if s := r.start(l); len(version) > 0 && !l.Unended {
		s.Setup().Build = string(version)
		s.Put("version", record.Str(string(version)))
	}
}

func (r *vllm) arguments(l *text.Line, b []byte) {
	r.begin(l, nil)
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
		s.gpus = dialect.Whole(v)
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
	count := func(phrase string) (int, bool) {
		rest, ok := scan.Cut(b, phrase)
		v, n := dialect.Count(rest)
		return v, ok && n > 0 && v < 1<<31 && !l.Unended
	}
	if n, ok := count("Using max model len"); ok {
		setup := r.start(l).Setup()
		setup.Context = cmp.Or(setup.Context, n) // a second line is the draft model's
	} else if n, ok := count("GPU KV cache size:"); ok {
		r.start(l).Setup().KVTokens = n
	} else if n, ok := count("Chunked prefill is enabled with max_num_batched_tokens="); ok {
		r.start(l).Setup().Batch = n
	} else if n, ok := count("# GPU blocks:"); ok {
		r.start(l).Setup().KVTokens = n * cmp.Or(r.blockSize, defaultBlockSize)
	} else if n, ok := count("# cuda blocks:"); ok {
		r.start(l).Setup().KVTokens = n * cmp.Or(r.blockSize, defaultBlockSize)
	} else if rest, ok := scan.Cut(b, "Using "); ok && dialect.Has(rest, " backend") && !dialect.Has(rest, " for ") {
		r.attention(l, rest)
	} else {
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
	for _, m := range [...]struct{ opening, before, use string }{
		{"Available KV cache memory:", "memory:", "KV cache"},
		{"Memory profiling results:", "kv_cache_size=", "KV cache"},
		{"model weights take", "reserved for KV Cache is", "KV cache"},
		{"model weights take", "peak memory takes", "compute"},
		{"Free memory on device", "for weight,", "compute"},
		{"Graph capturing finished", "took", "CUDA graphs"},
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
	if len(r.start(l).Setup().Memory) == 0 {
		r.allocate(l, "weights", size)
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
	return v * dialect.GiB, found && n > 0 && v >= 0 && v < 1e6 && scan.HasPrefix(scan.SkipSpace(rest[n:]), "G")
}
