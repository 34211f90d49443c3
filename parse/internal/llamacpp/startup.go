package llamacpp

import (
	"cmp"

	"tokscope/internal/model/record"
)

// loading is how far a run's start has come.
type loading struct {
	built         bool // the line with the build was seen
	verbosityTold bool // and the one with the verbosity
	announced     bool // a server said which model it loads
	fitting       bool // loads are trials, to see what fits
	hasContext    bool // the main model is ready for use
	secondary     bool // the loader's lines are a draft model's
	started       bool // start-up is over
	loadTold      bool
	loadStart     float64
	printedLoad   float64 // the load time of the last timing block

	hosted      *record.Scope // the setup that Ollama's own lines make of this load, or nil
	alias       string        // the model, as something other than the loader names it
	unifiedKV   bool
	slidingNext bool // the next KV cache keeps only the sliding window
	hardware
}

// opening marks a line that only the start of a process prints: in a running one, it begins the next.
func opening(read action) action {
	return func(r *run, m *message, rest []byte) {
		if r.isPastLoading() {
			r = r.restart(m)
		}
		r.reach(record.Starting)
		read(r, m, rest)
	}
}

// step reads a line that tells only how far the start-up has come.
func step(s record.Step) action {
	return func(r *run, _ *message, _ []byte) { r.reach(s) }
}

// isPastLoading reports whether no more loads belong to the run. A server's may, until it is ready.
func (r *run) isPastLoading() bool {
	return r.started || r.hasContext && !r.announced && !r.fitting && !r.secondary
}

// wholeLineRules are matched against the whole text, since their first word looks like a function's name.
var wholeLineRules = newRules([]rule{
	{"build_info:", readBuild},
	{"build :", readBuild},
	{"version:", readBuild},
	{"Log start", opening(ignore)},
	{"device_info:", opening(ignore)},
	{"load_backend:", opening(ignore)},
	{"ggml_cuda_init:", opening(readBackend)},
	{"ggml_init_cublas:", opening(readBackend)},
	{"ggml_metal_device_init: GPU name:", opening(readMetalName)},
	{"ggml_metal_device_init: recommendedMaxWorkingSetSize =", opening(readWorkingSet)},
	{"ggml_metal_device_init: has unified memory =", opening(readUnifiedMemory)},
	{"generate: n_ctx", step(record.Ready)},
	{"ggml_metal_device_init:", opening(ignore)},
	{"ggml_vulkan:", readVulkanDevice},
	{"Vulkan", readVulkanDevice},
	{"system_info:", readThreads},
	{"system info:", readThreads},
})

var startupRules = newRules([]rule{
	{"verbosity =", opening(readVerbosity)},
	{"build =", readBuild},
	{"build ", readBuild},
	{"llama backend init", opening(ignore)},
	{"n_parallel is set to auto", opening(readUnifiedKV)},
	{"setting n_parallel =", opening(readUnifiedKV)},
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
	{"fitting params to device memory", step(record.Fitting)},
	{"projected to use", readProjection},
	{"successfully fit params", readFitted},
	{"failed to fit params", readFailedFit},
	{"downloading from", step(record.Downloading)},
	{"trying to download model", step(record.Downloading)},
	{"loading model tensors", readTensorLoading},
	{"warming up the model", readWarmUp},

	{"general.name =", readGeneralName},
	{"arch =", textFact("arch", setArchitecture)},
	{"model type =", textFact("model_type", setSizeLabel)},
	{"model params =", textFact("model_params", setParameters)},
	{"model size =", textFact("file_size", setFileSize)},
	{"file size =", textFact("file_size", setFileSize)},
	{"model ftype =", textFact("file_type", setQuant)},
	{"file type =", textFact("file_type", setQuant)},
	{"offloaded ", readOffload},

	{"constructing llama_context", func(r *run, _ *message, _ []byte) {
		r.secondary = r.secondary || r.hasContext
		r.reach(record.AllocatingCache)
	}},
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
	{"kv_unified =", readUnifiedKV},
	{"flash_attn =", textFact("flash_attn", readFlashAttention)},
	{"Flash Attention was auto, set to", textFact("flash_attn", readFlashAttention)},
	{"Flash Attention enabled", func(r *run, m *message, _ []byte) {
		textFact("flash_attn", readFlashAttention)(r, m, []byte("enabled"))
	}},
	{"freq_base =", printedOption("freq_base")},
	{"freq_scale =", printedOption("freq_scale")},
	{"mla_attn =", printedOption("mla_attn")},
	{"attn_max_b =", printedOption("attn_max_b")},
	{"fused_moe =", printedOption("fused_moe")},
	{"pipeline parallelism enabled", readCopies},
	{"reserve took", readCopies},
	{"creating SWA KV cache", func(r *run, _ *message, _ []byte) { r.slidingNext = true }},
	{"graph splits =", readGraphSplits},
	{"KV self size =", readKVCache},
	{"size =", readKVCache},

	{"Device ", readNumberedDevice},
	{"using device ", opening(readUsedDevice)},
	{"picking default device:", readMetalName},
	{"GPU name:", readMetalName},
	{"recommendedMaxWorkingSetSize =", readWorkingSet},
	{"hasUnifiedMemory =", readUnifiedMemory},
	{"CLIP using ", func(r *run, _ *message, rest []byte) { r.visionDevice = string(firstWord(rest)) }},
	{"model size:", readVisionSize},
	{"| memory breakdown", func(r *run, _ *message, _ []byte) { r.breakdown = nil }},
	{"| -", readBreakdown},
	{"-> Slot ", readListedSlot},
	{"- ", readListedDevice},

	{"n_kv_max =", readBenchSettings},
	{"initializing slots", readSlots},
	{"initializing, n_slots", readSlots},
	{"model loaded", readReady},
	{"server is listening on", readReady},
	{"listening on", readReady},
	{"llama server listening at", readReady},
	{"server is entering sleeping state", readSleep},
	{"server is exiting sleeping state", func(r *run, _ *message, _ []byte) { r.p.waking = true }},
})

// startup reads a line for what it says about the setup. The process may have another run afterwards.
func (r *run) startup(m *message) {
	r = r.joinHost(m)
	known := wholeLineRules.apply(r, m, m.text) || startupRules.apply(r, m, m.body) || !r.started && (r.readDimension(m) || r.readBuffer(m))
	r = r.p.run.joinHost(m)
	if known && !r.started {
		r.s.pasted.GiveTo(&r.setup)
	}
	if known {
		r.cite()
	}
}

// cite notes that the current line describes the setup.
func (r *run) cite() {
	const mostLines = 2000
	if n := len(r.lines); n < mostLines && (n == 0 || r.lines[n-1] != r.now.line) {
		r.lines = append(r.lines, r.now.line)
	}
}
