package advice

import (
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

// An option is how an engine spells a setting.
type option struct {
	name string
	long string // the name under which record.Setup holds it, where that differs
	// useless reports that the option does nothing, or fails, in a setup. It may be nil.
	useless func(*record.Setup) bool
	on      string // the value that turns it on; empty for a flag that takes none
}

// typed writes the option with a value, as it is given to the engine.
func (o option) typed(value string) string {
	switch {
	case value == "":
		return o.name
	case strings.HasPrefix(o.name, "-") && !strings.HasPrefix(o.name, "-D"):
		return o.name + " " + value
	case o.name == strings.ToUpper(o.name) || strings.Contains(o.name, "."):
		return o.name + "=" + value // a variable of the environment, the build or the kernel
	}
	return `"` + o.name + `": ` + value // a field of a request, or of a YAML file
}

// An engine's options, with the version of its source in which they were looked up.
type engine struct {
	checked string
	options map[Setting]option
}

func lookUp(engine string, s Setting) (option, bool) {
	if o, ok := engines[engine].options[s]; ok {
		return o, true
	}
	o, ok := libraries[s]
	return o, ok
}

// libraries holds what the libraries under the engines read, and the fields of an OpenAI-style request.
var libraries = map[Setting]option{
	GFXVersion:     {name: "HSA_OVERRIDE_GFX_VERSION"},
	LaunchBlocking: {name: "CUDA_LAUNCH_BLOCKING", on: "1"},
	HubOffline:     {name: "HF_HUB_OFFLINE"},
	HubToken:       {name: "HF_TOKEN"},
	NCCLDebug:      {name: "NCCL_DEBUG", on: "INFO"},
	RayTimeout:     {name: "RAY_CGRAPH_get_timeout"},
	MaxTokens:      {name: "max_tokens"},
}

var engines = map[string]engine{
	record.EngineLlamaCpp: {checked: "commit 001648d", options: map[Setting]option{
		Context:               {name: "-c", long: "ctx_size"},
		KVCacheType:           {name: "-ctk", long: "cache_type_k", on: "q8_0"},
		ValueCacheType:        {name: "-ctv", long: "cache_type_v", on: "q8_0", useless: lacksFlashAttention},
		UnifiedKV:             {name: "-kvu", long: "kv_unified"},
		GPULayers:             {name: "-ngl", long: "n_gpu_layers", on: "99"},
		ExpertsOnCPU:          {name: "--n-cpu-moe"},
		TensorSplit:           {name: "-ts", long: "tensor_split"},
		SplitMode:             {name: "-sm", long: "split_mode"},
		PipelineCopies:        {name: "-DGGML_SCHED_MAX_COPIES"},
		Parallel:              {name: "-np", long: "parallel"},
		Batch:                 {name: "-b", long: "batch_size"},
		MicroBatch:            {name: "-ub", long: "ubatch_size"},
		Threads:               {name: "-t", long: "threads"},
		FlashAttention:        {name: "-fa", long: "flash_attn", on: "on"},
		FlashAttentionKernels: {name: "-DGGML_CUDA_FA_QUANTS"},
		CUDAArchitectures:     {name: "-DCMAKE_CUDA_ARCHITECTURES"},
		PromptCacheRAM:        {name: "--cache-ram"},
		CachePrompt:           {name: "cache_prompt", on: "true"},
		Checkpoints:           {name: "--ctx-checkpoints"},
		FullSWA:               {name: "--swa-full", useless: lacksSlidingWindow},
		DraftLength:           {name: "--spec-draft-n-max"},
		LoadedModels:          {name: "--models-max"},
		ChatTemplate:          {name: "--chat-template"},
		Projector:             {name: "--mmproj"},
		Port:                  {name: "--port"},
		Verbosity:             {name: "-lv", long: "verbosity", on: "4"},
		Repetitions:           {name: "-r", long: "repetitions"},
	}},
	record.EngineOllama: {checked: "v0.33.0-rc2", options: map[Setting]option{
		Context:        {name: "num_ctx"},
		ServerContext:  {name: "OLLAMA_CONTEXT_LENGTH"},
		KVCacheType:    {name: "OLLAMA_KV_CACHE_TYPE", on: "q8_0", useless: lacksFlashAttention},
		GPULayers:      {name: "num_gpu"},
		Parallel:       {name: "OLLAMA_NUM_PARALLEL", useless: isHeldToOneSlot},
		Queue:          {name: "OLLAMA_MAX_QUEUE"},
		MicroBatch:     {name: "num_batch"},
		Threads:        {name: "num_thread"},
		FlashAttention: {name: "OLLAMA_FLASH_ATTENTION", on: "1"},
		KeepAlive:      {name: "OLLAMA_KEEP_ALIVE"},
		LoadedModels:   {name: "OLLAMA_MAX_LOADED_MODELS"},
		MaxTokens:      {name: "num_predict"},
		LoadTimeout:    {name: "OLLAMA_LOAD_TIMEOUT"},
		Port:           {name: "OLLAMA_HOST"},
		Verbosity:      {name: "OLLAMA_DEBUG", on: "1"},
	}},
	record.EngineVLLM: {checked: "commit 0009a88", options: map[Setting]option{
		Context:          {name: "--max-model-len"},
		MemoryFraction:   {name: "--gpu-memory-utilization"},
		KVCacheType:      {name: "--kv-cache-dtype", on: "fp8"},
		Parallel:         {name: "--max-num-seqs"},
		MicroBatch:       {name: "--max-num-batched-tokens"},
		AttentionBackend: {name: "--attention-backend"},
		Eager:            {name: "--enforce-eager"},
		DataType:         {name: "--dtype"},
		Quantization:     {name: "--quantization"},
		DraftLength:      {name: "num_speculative_tokens"},
		TrustRemoteCode:  {name: "--trust-remote-code"},
		ChatTemplate:     {name: "--chat-template"},
		Port:             {name: "--port"},
		TensorParallel:   {name: "--tensor-parallel-size"},
		WorkerStart:      {name: "VLLM_WORKER_MULTIPROC_METHOD", on: "spawn"},
		Verbosity:        {name: "VLLM_LOGGING_LEVEL", on: "DEBUG"},
		NoStatistics:     {name: "--disable-log-stats"},
		APIServers:       {name: "--api-server-count"},
	}},
	record.EngineSGLang: {checked: "commit 001067f", options: map[Setting]option{
		Context:           {name: "--context-length"},
		MemoryFraction:    {name: "--mem-fraction-static"},
		KVCacheType:       {name: "--kv-cache-dtype", on: "fp8_e4m3"},
		StateCache:        {name: "--max-mamba-cache-size"},
		Parallel:          {name: "--max-running-requests"},
		Queue:             {name: "--max-queued-requests"},
		MicroBatch:        {name: "--chunked-prefill-size"},
		AttentionBackend:  {name: "--attention-backend"},
		Eager:             {name: "--cuda-graph-backend-decode", on: "disabled"},
		GraphBatch:        {name: "--cuda-graph-max-bs-decode"},
		DataType:          {name: "--dtype"},
		Quantization:      {name: "--quantization"},
		DraftLength:       {name: "--speculative-num-steps"},
		TrustRemoteCode:   {name: "--trust-remote-code"},
		ChatTemplate:      {name: "--chat-template"},
		AutoTruncate:      {name: "--allow-auto-truncate"},
		Watchdog:          {name: "--watchdog-timeout"},
		Port:              {name: "--port"},
		TensorParallel:    {name: "--tp-size"},
		Verbosity:         {name: "--log-level", on: "debug"},
		DecodeLogInterval: {name: "--decode-log-interval"},
	}},
	record.EngineMLX: {checked: "commit d78bf58, after v0.31.3", options: map[Setting]option{
		Context:         {name: "--max-kv-size"},
		KVCacheType:     {name: "--kv-bits", on: "8", useless: hasRotatingCache},
		MicroBatch:      {name: "--prefill-step-size"},
		DraftLength:     {name: "--num-draft-tokens"},
		TrustRemoteCode: {name: "--trust-remote-code"},
		MaxTokens:       {name: "--max-tokens"},
		Port:            {name: "--port"},
		Repetitions:     {name: "--num-trials"},
	}},
	record.EngineKobold: {checked: "v1.76", options: map[Setting]option{
		Context:     {name: "--contextsize"},
		KVCacheType: {name: "--quantkv"},
		GPULayers:   {name: "--gpulayers", on: "99"},
		MicroBatch:  {name: "--blasbatchsize"},
		Threads:     {name: "--threads"},
		Port:        {name: "--port"},
	}},
	record.EngineTGI: {checked: "commit db931fc", options: map[Setting]option{
		Context:         {name: "--max-total-tokens"},
		MemoryFraction:  {name: "--cuda-memory-fraction"},
		Queue:           {name: "--max-concurrent-requests"},
		MicroBatch:      {name: "--max-batch-prefill-tokens"},
		Eager:           {name: "--cuda-graphs", on: "0"},
		DataType:        {name: "--dtype"},
		Quantization:    {name: "--quantize"},
		TrustRemoteCode: {name: "--trust-remote-code"},
		Port:            {name: "--port"},
		TensorParallel:  {name: "--num-shard"},
	}},
	record.EngineTabby: {checked: "commit e632af4", options: map[Setting]option{
		Context:     {name: "max_seq_len"},
		KVCacheType: {name: "cache_mode"},
		Parallel:    {name: "max_batch_size"},
		MicroBatch:  {name: "chunk_size"},
	}},
}

// Checked returns, for each engine, the version of its source in which its options were looked up.
func Checked() map[string]string {
	versions := map[string]string{}
	for name, e := range engines {
		versions[name] = e.checked
	}
	return versions
}

func lacksFlashAttention(u *record.Setup) bool { return u.FlashAttention == "off" }

func isHeldToOneSlot(u *record.Setup) bool { return u.SlotsLine > 0 }

func lacksSlidingWindow(u *record.Setup) bool {
	return u.Shape.Recurrent || u.Shape.Blocks > 0 && u.Shape.SlidingWindow == 0
}

func hasRotatingCache(u *record.Setup) bool {
	model := strings.ReplaceAll(strings.ToLower(u.Model), "-", "")
	return slices.ContainsFunc([]string{"gemma3", "gemma4", "gptoss"}, func(family string) bool { return strings.Contains(model, family) })
}

// IsLlamaCpp reports whether an engine is llama.cpp, or is built on it.
func IsLlamaCpp(engine string) bool {
	return slices.Contains([]string{record.EngineLlamaCpp, record.EngineOllama, record.EngineKobold, record.EngineLMStudio}, engine)
}
