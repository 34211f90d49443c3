package advice

import (
	"strconv"

	"tokscope/internal/model/record"
)

// A Setting is what an option does, whichever engine has it.
type Setting int

// The settings.
const (
	// Memory.
	Context        Setting = iota // tokens for one request
	ServerContext                 // the server's default for Context
	MemoryFraction                // of the GPU, for the weights and the KV cache
	KVCacheType
	ValueCacheType
	UnifiedKV
	StateCache // a hybrid model's recurrent states
	GPULayers
	ExpertsOnCPU
	TensorSplit
	SplitMode
	PipelineCopies

	// Batching.
	Parallel // requests at once
	Queue
	Batch
	MicroBatch // prompt tokens in one step
	Threads

	// Kernels.
	FlashAttention
	FlashAttentionKernels
	AttentionBackend
	Eager
	GraphBatch
	DataType
	Quantization
	CUDAArchitectures
	GFXVersion
	LaunchBlocking

	// Prompt cache.
	PromptCacheRAM
	CachePrompt
	Checkpoints
	FullSWA

	// Speculation.
	DraftLength

	// Models.
	KeepAlive
	LoadedModels
	TrustRemoteCode
	HubOffline
	HubToken
	ChatTemplate
	Projector

	// Requests.
	MaxTokens
	AutoTruncate
	LoadTimeout
	Watchdog
	Port

	// Several devices.
	TensorParallel
	NCCLDebug
	RayTimeout
	WorkerStart

	// Logging and benchmarks.
	Verbosity
	NoStatistics
	APIServers
	DecodeLogInterval
	Repetitions
)

// currentValues tell how a setting is set. They return "" where the log does not say.
var currentValues = map[Setting]func(*record.Setup) string{
	Context:        func(u *record.Setup) string { return known(u.Context) },
	ServerContext:  func(u *record.Setup) string { return known(u.Context) },
	Parallel:       func(u *record.Setup) string { return known(u.Slots) },
	Batch:          func(u *record.Setup) string { return known(u.Batch) },
	MicroBatch:     func(u *record.Setup) string { return known(u.MicroBatch) },
	Threads:        func(u *record.Setup) string { return known(u.Threads) },
	KVCacheType:    func(u *record.Setup) string { return u.KeyType },
	ValueCacheType: func(u *record.Setup) string { return u.ValueType },
	FlashAttention: func(u *record.Setup) string { return u.FlashAttention },
}

// leastValues are those below which a setting cannot be lowered. For the other settings that is zero.
var leastValues = map[Setting]float64{Parallel: 1, Threads: 1, TensorParallel: 1, PipelineCopies: 1, DraftLength: 1}

func known(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
