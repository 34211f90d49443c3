package record

import "slices"

// A Fault is a line that tells of a failure, or that bears on one.
type Fault struct {
	Line     int
	Instance string
	Rank     FaultRank
	Cause    Cause
	Message  string // the error in the log's words, without the logger's prefix
	// Summary says in plain words what went wrong; {engine} stands for the engine's name.
	// It is empty for an error that no signature knows.
	Summary string
	Fix     string // what to do, whichever the engine
	Remedy  Remedy // which of the engine's options to change as well

	// Needed, Limit and Offered are figures in the message: what was asked for, what there is,
	// and what the engine says would fit. They are bytes or tokens, and zero where not given.
	Needed, Limit, Offered Quantity

	Stage  Stage
	Fatal  bool   // the process does not survive it
	Common bool   // nothing in it or in its stack trace shows an engine or a library under one
	Engine string // as its wording or its stack trace shows; an Engine constant or ""
	Place  string // the innermost frame, such as "load_weights (llama.py:401)"
	Clues  Clues

	Evidence []int // the other lines that these facts come from
	Extent   int   // how many lines it takes up, with its stack trace
	Repeats  int   // earlier faults just like it that were not kept
}

// A Quantity is a figure in an error message.
type Quantity struct {
	Value float64
	Unit  Unit // Bytes or Tokens
}

// A FaultRank says how much a fault tells about why the work failed. Of several, the highest is the root cause.
type FaultRank uint8

// The ranks. Those below Consequence are no failure.
const (
	Retry       FaultRank = iota + 1 // the engine tries another way after an error
	Interrupt                        // the user stopped the engine
	Fallback                         // the engine goes on without the GPU
	Ignored                          // the engine goes on without an option that it does not know
	Consequence                      // follows from some other error
	Symptom                          // shows how the process ended, but not why
	Unexplained                      // an error that no signature knows
	Explained                        // an error with a known meaning
)

// A Cause is a kind of failure. Its value is the id of its finding.
type Cause string

// The causes.
const (
	OutOfMemory      Cause = "out-of-memory"
	KVTooSmall       Cause = "kv-too-small"
	ContextOverflow  Cause = "context-overflow"
	UnsupportedModel Cause = "unsupported-model"
	BadModelFile     Cause = "bad-model-file"
	GPUUnusable      Cause = "gpu-unusable"
	BadOption        Cause = "bad-option"
	Environment      Cause = "environment"
	Distributed      Cause = "distributed"
	Crash            Cause = "crash"
)

// A Stage is what the engine was doing when a fault occurred.
type Stage uint8

// The stages.
const (
	UnknownStage Stage = iota
	InRequest          // handling one request, which alone fails
	InInference        // running the model, as it also does to warm up
	InStartUp
)

// A Remedy is a change to an engine's options.
type Remedy uint8

// The remedies.
const (
	NoRemedy Remedy = iota
	FreeGPUMemory
	FreeSystemMemory
	ShareGPU // other processes hold the memory that the engine wants to reserve
	FitContext
	GrowKVCache
	GrowStateCache
	ShortenRequest
	GrowBatch
	BuildForGPU
	OverrideGFXVersion
	UseFloat16
	ChangeAttentionBackend
	LocateGPUFault
	TrustRemoteCode
	GoOnline
	LogIn
	SetChatTemplate
	LoadProjector
	DropQuantization
	DropKVQuantization
	EnableFlashAttention
	LowerTensorParallel
	LowerContext
	ChangePort
	SpawnWorkers
	DebugNCCL
	RaiseRayTimeout
	RaiseWatchdog
	RaiseLoadTimeout
	UseContextOption
)

// Clues are what the lines of a fault show beyond its cause.
type Clues uint16

// The clues.
const (
	InFlashAttention Clues = 1 << iota
	InWeights              // loading them, or allocating for them
	InKVCache
	InComputeBuffer
	InGraphCapture
	InSamplerWarmUp
)

// Has reports whether any of some clues is present.
func (c Clues) Has(some Clues) bool { return c&some != 0 }

// enginesOutward lists each engine after those that it may be built on.
var enginesOutward = []string{"", EngineLlamaCpp, EngineMLX, EngineVLLM, EngineSGLang, EngineTGI, EngineTabby, EngineOllama, EngineKobold, EngineLMStudio}

// OuterEngine returns the one of two engines that the user runs, where a log shows both: Ollama, and not llama.cpp within it.
func OuterEngine(a, b string) string {
	if slices.Index(enginesOutward, b) > slices.Index(enginesOutward, a) {
		return b
	}
	return a
}
