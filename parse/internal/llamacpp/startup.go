package llamacpp

import (
	"bytes"
	"cmp"
	"strings"

	"tokscope/internal/record"
	"tokscope/parse/internal/scan"
)

// loading is how far a run's start has come.
type loading struct {
	built       bool // the line with the build was seen
	greeted     bool // and the one with the verbosity
	announced   bool // a server said which model it loads
	fitting     bool // loads are trials, to see what fits
	hasContext  bool // the main model is ready for use
	secondary   bool // the loader's lines are a draft model's
	started     bool // start-up is over
	loadTold    bool
	loadStart   float64
	printedLoad float64 // the load time of the last timing block

	alias    string // the model, as something other than the loader names it
	sharedKV bool
	hardware
}

// A rule reads the lines whose body begins with a phrase. It is given what follows the phrase.
type rule struct {
	phrase string
	read   func(r *run, m *message, rest []byte)
}

// rules are looked up by their first byte, and tried in order.
type rules [256][]rule

func newRules(list []rule) *rules {
	var index rules
	for _, r := range list {
		index[r.phrase[0]] = append(index[r.phrase[0]], r)
	}
	return &index
}

// apply reports whether a rule knew b.
func (index *rules) apply(r *run, m *message, b []byte) bool {
	if len(b) == 0 {
		return false
	}
	for _, rule := range index[b[0]] {
		if rest, ok := scan.Cut(b, rule.phrase); ok {
			rule.read(r, m, rest)
			return true
		}
	}
	return false
}

// opening marks a line that only the start of a process prints: in a running one, it begins the next.
func opening(read func(*run, *message, []byte)) func(*run, *message, []byte) {
	return func(r *run, m *message, rest []byte) {
		if r.started || r.hasContext && !r.announced && !r.fitting && !r.secondary {
			r = r.restart(m)
		}
		read(r, m, rest)
	}
}

func ignore(*run, *message, []byte) {}

// headlines are matched against the whole text, since their first word looks like a function's name.
var headlines = newRules([]rule{
	{"build_info:", opening(readBuild)},
	{"build :", opening(readBuild)},
	{"version:", opening(readBuild)},
	{"Log start", opening(ignore)},
	{"device_info:", opening(ignore)},
	{"load_backend:", opening(ignore)},
	{"ggml_cuda_init:", opening(ignore)},
	{"ggml_metal_device_init: GPU name:", opening(readDeviceName)},
	{"ggml_metal_device_init:", opening(ignore)},
	{"ggml_vulkan:", readVulkanDevice},
	{"system_info:", readThreads},
	{"system info:", readThreads},
})

var startupRules = newRules([]rule{
	{"verbosity =", opening(readVerbosity)},
	{"build =", opening(readBuild)},
	{"build ", opening(readBuild)},
	{"llama backend init", opening(ignore)},
	{"n_parallel is set to auto", opening(readSharedKV)},
	{"setting n_parallel =", opening(readSharedKV)},
	{"llama threadpool init", readThreads},

	{"loading model '", opening(readAnnouncement)},
	{"loading model from", readModelFile},
	{"loaded meta data with", readModelFile},
	{"vocab only", forgetModel},
	{"loading draft model", readDraftModel},
	{"adding speculative implementation", readDraftMethod},
	{"initialized ngram_mod", func(r *run, _ *message, _ []byte) { r.setup.DraftModel = cmp.Or(r.setup.DraftModel, "ngram-mod") }},
	{"- n_max=", readDraftLimits},
	{"getting device memory data", func(r *run, _ *message, _ []byte) { r.fitting = true }},
	{"fitting params to free memory took", func(r *run, _ *message, _ []byte) { r.fitting, r.hasContext = false, false }},

	{"general.name =", readGeneralName},
	{"arch =", textFact("arch", nil)},
	{"model type =", textFact("model_type", nil)},
	{"model params =", textFact("model_params", nil)},
	{"model size =", textFact("file_size", nil)},
	{"file size =", textFact("file_size", nil)},
	{"model ftype =", textFact("file_type", setQuant)},
	{"file type =", textFact("file_type", setQuant)},
	{"offloaded ", readOffload},

	{"constructing llama_context", func(r *run, _ *message, _ []byte) { r.secondary = r.secondary || r.hasContext }},
	{"n_ctx_train =", countFact("n_ctx_train", func(s *record.Setup) *int { return &s.TrainedContext })},
	{"n_ctx =", countFact("n_ctx", func(s *record.Setup) *int { return &s.KVTokens })},
	{"n_ctx_per_seq =", countFact("n_ctx_per_seq", func(s *record.Setup) *int { return &s.Context })},
	{"n_ctx_seq =", countFact("n_ctx_seq", func(s *record.Setup) *int { return &s.Context })},
	{"n_seq_max =", countFact("n_seq_max", func(s *record.Setup) *int { return &s.Slots })},
	{"n_batch =", countFact("n_batch", func(s *record.Setup) *int { return &s.Batch })},
	{"n_ubatch =", countFact("n_ubatch", func(s *record.Setup) *int { return &s.MicroBatch })},
	{"n_ctx_seq (", readContextNote},
	{"n_ctx_per_seq (", readContextNote},
	{"n_ctx_pre_seq (", readContextNote},
	{"kv_unified =", readSharedKV},
	{"flash_attn =", textFact("flash_attn", setFlashAttention)},
	{"Flash Attention was auto, set to", textFact("flash_attn", setFlashAttention)},
	{"graph splits =", readGraphSplits},
	{"KV self size =", readKVTypes},
	{"size =", readKVTypes},

	{"Device ", readNumberedDevice},
	{"using device ", opening(readUsedDevice)},
	{"picking default device:", readDeviceName},
	{"CLIP using ", func(r *run, _ *message, rest []byte) { r.visionDevice = string(firstWord(rest)) }},
	{"model size:", readVisionSize},
	{"| memory breakdown", func(r *run, _ *message, _ []byte) { r.breakdown = nil }},
	{"| -", readBreakdown},
	{"- ", readListedDevice},

	{"n_kv_max =", readBenchSettings},
	{"initializing slots", readSlots},
	{"initializing, n_slots", readSlots},
	{"model loaded", readReady},
	{"server is listening on", readReady},
	{"listening on", readReady},
	{"llama server listening at", readReady},
})

// startup reads a line for what it says about the setup. The process may have another run afterwards.
func (r *run) startup(m *message) {
	if !headlines.apply(r, m, m.text) && !startupRules.apply(r, m, m.body) && !r.started {
		r.readBuffer(m)
	}
}

func firstWord(b []byte) []byte {
	word, _, _ := bytes.Cut(b, []byte(" "))
	return word
}

// describesMain reports whether the loader is still at the main model.
func (r *run) describesMain() bool { return !r.secondary && !r.started }

func textFact(name string, set func(*record.Setup, string)) func(*run, *message, []byte) {
	return func(r *run, m *message, rest []byte) {
		if !r.describesMain() || isLast(m.line) {
			return
		}
		value := strings.Join(strings.Fields(string(rest)), " ")
		if v, n := scan.Float(value); n > 0 && n == len(value) {
			r.note(name, record.Num(v))
		} else {
			r.note(name, record.Str(value))
		}
		if set != nil {
			set(&r.setup, value)
		}
	}
}

func countFact(name string, member func(*record.Setup) *int) func(*run, *message, []byte) {
	return func(r *run, m *message, rest []byte) {
		if r.describesMain() && !r.hasContext {
			r.setCount(name, member(&r.setup), toCount(m.number(rest)))
		}
	}
}

func (r *run) setCount(name string, member *int, n int) {
	if n != unknown && n != *member {
		*member = n
		r.note(name, record.Num(float64(n)))
	}
}

func setQuant(s *record.Setup, printed string) { s.Quant = quantName(printed) }

func setFlashAttention(s *record.Setup, printed string) {
	switch printed {
	case "1", "true", "enabled", "on":
		s.FlashAttention = "on"
	case "0", "false", "disabled", "off":
		s.FlashAttention = "off"
	case "-1", "auto":
		s.FlashAttention = "auto"
	}
}

func readVerbosity(r *run, m *message, _ []byte) {
	if r.greeted {
		r = r.restart(m)
	}
	r.greeted = true
}

// readBuild reads "5285 (hash) with", "b9010-hash" and "0.3.0-dev (build 10791, commit hash)".
func readBuild(r *run, m *message, rest []byte) {
	if inner, ok := scan.After(rest, "(build"); ok {
		rest = inner
	}
	rest = bytes.TrimPrefix(rest, []byte("b"))
	if _, ok := m.number(rest); ok {
		if r.built {
			r = r.restart(m)
		}
		_, n := scan.Int(rest)
		r.setBuild(string(rest[:n]))
	}
}

func (r *run) setBuild(number string) {
	if number != "" {
		r.built, r.setup.Build = true, "b"+number
		r.note("build", record.Str(r.setup.Build))
	}
}

func readThreads(r *run, m *message, _ []byte) {
	if r.started {
		r = r.restart(m)
	}
	r.setCount("n_threads", &r.setup.Threads, m.count("n_threads ="))
	r.setCount("total_threads", &r.setup.Cores, m.count("total_threads =", "/"))
}

func readAnnouncement(r *run, m *message, _ []byte) {
	if r.announced {
		r = r.restart(m)
	}
	r.announced, r.loadStart = true, r.now.seconds
	r.setModel(between(m.body, "'", "'"))
}

func (r *run) setModel(path string) {
	// Ollama names its files by their hashes; general.name follows.
	if name := modelName(path); strings.HasPrefix(name, "sha256") {
		r.setup.Engine = engineOllama
	} else if name != "" {
		r.setup.Model = name
	}
}

// readModelFile begins a block of the loader's lines.
func readModelFile(r *run, m *message, rest []byte) {
	if r.started || r.hasContext && !r.announced && !r.fitting && !r.secondary {
		r = r.restart(m)
	}
	if r.secondary {
		return
	}
	r.hasContext, r.setup.Memory = false, nil
	if path := between(rest, "tensors from", "(version"); path != "" {
		r.setModel(path)
	} else if m.starts("loading model from") && !isLast(m.line) {
		r.setModel(strings.Trim(string(rest), "'"))
	}
}

// forgetModel undoes a block that loaded only a tokenizer, as Ollama does beside each runner.
func forgetModel(r *run, _ *message, _ []byte) {
	r.setup.Model, r.setup.Quant, r.setup.TrainedContext, r.facts = "", "", 0, nil
}

func readGeneralName(r *run, m *message, rest []byte) {
	if r.describesMain() && !isLast(m.line) && string(rest) != "n/a" {
		r.note("general.name", record.Str(string(rest)))
		r.setup.Model = cmp.Or(r.setup.Model, string(rest))
	}
}

func readDraftModel(r *run, m *message, _ []byte) {
	r.secondary, r.setup.DraftModel = true, modelName(between(m.body, "'", "'"))
	r.note("draft_model", record.Str(r.setup.DraftModel))
}

func readDraftMethod(r *run, m *message, _ []byte) {
	method := between(m.body, "'", "'")
	r.setup.DraftModel = cmp.Or(r.setup.DraftModel, method)
	r.note("spec_type", record.Str(method))
}

func readDraftLimits(r *run, m *message, _ []byte) {
	for _, name := range []string{"n_max", "n_min", "p_min"} {
		r.note(name, record.Num(orMissing(m.after(name+"="))))
	}
}

func readOffload(r *run, m *message, rest []byte) {
	onGPU, n := scan.Int(rest)
	all := m.count("/")
	if n > 0 && all > 0 && has(rest, "layers") && r.describesMain() {
		r.setup.GPULayers, r.setup.Layers, r.setup.OffloadLine = onGPU, all, m.line.Number
		r.note("offloaded_layers", record.Num(float64(onGPU)))
	}
}

// readContextNote reads "n_ctx_seq (512) < n_ctx_train (8192)", which a quiet log still prints.
func readContextNote(r *run, m *message, rest []byte) {
	if r.describesMain() {
		r.setup.Context = max(toCount(m.number(rest)), 0)
		r.setCount("n_ctx_train", &r.setup.TrainedContext, m.count("n_ctx_train ("))
	}
}

func readSharedKV(r *run, m *message, _ []byte) {
	if rest, ok := scan.After(m.body, "kv_unified ="); ok && !r.secondary {
		r.sharedKV = scan.HasPrefix(bytes.TrimLeft(rest, "'"), "true")
	}
}

// readGraphSplits takes the count for prompts, where single tokens have another.
func readGraphSplits(r *run, m *message, rest []byte) {
	if r.describesMain() && !r.hasContext {
		r.setCount("graph_splits", &r.setup.GraphSplits, toCount(m.number(rest)))
		r.hasContext = true
		r.commit()
	}
}

func readKVTypes(r *run, _ *message, rest []byte) {
	typeOf := func(phrase string) string {
		from, found := scan.After(rest, phrase)
		name, _, closed := bytes.Cut(from, []byte(")"))
		if !found || !closed {
			return ""
		}
		return string(name)
	}
	if key := cmp.Or(typeOf(", K ("), typeOf("c^KV (")); key != "" && r.describesMain() {
		r.setup.KeyType, r.setup.ValueType = key, typeOf(", V (")
		r.note("type_k", record.Str(key))
		r.note("type_v", record.Str(r.setup.ValueType))
	}
}

func readSlots(r *run, m *message, _ []byte) {
	r.secondary = false
	r.setCount("n_slots", &r.setup.Slots, m.count("n_slots ="))
	r.setCount("n_ctx_slot", &r.setup.Context, m.count("n_ctx_slot ="))
	readSharedKV(r, m, nil)
	r.secondary = true // a server gives each slot a context for its draft model
}

func readReady(r *run, m *message, _ []byte) {
	if !r.loadTold && (r.announced || m.starts("model loaded")) {
		r.loaded(m.body, micro(r.now.seconds-r.loadStart))
	}
	r.started = true
}

// loaded tells of the run's one load, unless Ollama's own lines do.
func (r *run) loaded(message []byte, seconds float64) {
	r.loadTold = true
	if seconds > 0 {
		r.setup.LoadS = seconds
	}
	if r.setup.Engine != engineOllama {
		d := r.event(record.Info, record.TopicLoad, message, noTask)
		d.Set(record.LoadS, orMissing(seconds, seconds > 0))
		r.s.Add(d)
	}
}
