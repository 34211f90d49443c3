package record

import (
	"slices"
	"strings"
)

// A Setup is one start of an engine with one model, as its start-up lines describe it.
// Records from different setups are different processes: their clocks and request ids are unrelated.
// What the log does not tell stays zero.
type Setup struct {
	Line     int    // where it begins
	Engine   string // one of the Engine constants; chooses the advice
	Build    string
	Instance string // the pod, container or host, without a rank
	// Options is every option, environment variable and version that the log prints or a pasted
	// command shows, each once, in the order first seen. Secrets and prompts are left out.
	Options []Option

	Step      Step // how far the start-up came
	StepLine  int  // the last line that tells of that step
	LoadS     float64
	Fit       Fit
	SlotsLine int // where the engine says that it ignores the option for parallel requests, or 0

	Model      string // without its folder and extension
	Quant      string
	DraftModel string // or the method, where there is no model
	Shape      ModelShape

	Device            string   // the GPUs in use, else the CPU, as one text
	Devices           []Device // the GPUs in use, else all that were found; and the CPU where it is named
	Memory            []Allocation
	GPULayers, Layers int // on the GPU, out of all; Layers is 0 where the log does not say
	OffloadLine       int
	OverrideLine      int // the first line that says that chosen tensors, usually experts, stay on the CPU
	// TensorParallel, PipelineParallel and DataParallel count the ranks of each kind.
	TensorParallel, PipelineParallel, DataParallel int
	// PipelineCopies is how many times llama.cpp holds its compute buffers, as line CopiesLine says.
	PipelineCopies, CopiesLine int
	GraphSplits                int

	Context        int // tokens for one request
	TrainedContext int
	KVTokens       int       // the capacity of a KV cache that all requests share; 0 where each slot has its own
	KVCaches       []KVCache // as allocated; a model with a sliding window has two
	KeyType        string    // of the KV cache, such as "f16"
	ValueType      string
	FlashAttention string // "on", "off" or "auto"

	Slots             int
	Batch, MicroBatch int
	Threads, Cores    int
}

// Values of Setup.Engine.
const (
	EngineLlamaCpp = "llama.cpp"
	EngineOllama   = "ollama"
	EngineVLLM     = "vllm"
	EngineSGLang   = "sglang"
	EngineMLX      = "mlx"
	EngineKobold   = "koboldcpp"
	EngineTabby    = "tabby"
	EngineLMStudio = "lmstudio"
	EngineOMLX     = "omlx"
	EngineTGI      = "tgi"
)

// An Option is one setting of a start.
type Option struct {
	// Name is an argument's long name without its leading dashes and with underscores, as in
	// n_gpu_layers for -ngl or max_model_len; a variable's name; or the package that has a version.
	Name  string
	Value string // "true" for a flag that takes none
	Kind  OptionKind
	Line  int
	Given bool // the user is known to have set it; otherwise it may be the default
}

// An OptionKind says what an Option is.
type OptionKind uint8

// The kinds of option.
const (
	Argument OptionKind = iota
	Variable            // of the environment
	Version
)

// OptionName returns the Option.Name of an argument that is spelled as on a command line.
func OptionName(flag string) string {
	return strings.ReplaceAll(strings.TrimLeft(flag, "-"), "-", "_")
}

// Option returns the first of some options that the setup has. Give an argument by its long name,
// with or without dashes. The setup may be nil.
func (s *Setup) Option(names ...string) (Option, bool) {
	if s == nil {
		return Option{}, false
	}
	for _, name := range names {
		name = OptionName(name)
		if i := slices.IndexFunc(s.Options, func(o Option) bool { return o.Name == name }); i >= 0 {
			return s.Options[i], true
		}
	}
	return Option{}, false
}

// A Step is a stage of an engine's start-up. Engines skip some, and differ in their order.
type Step uint8

// The steps. Ready also stands for a start that has served a request.
const (
	NoStep Step = iota // the log shows no start-up
	Starting
	Downloading
	ConnectingRanks
	Fitting
	LoadingWeights
	Compiling
	AllocatingCache
	CapturingGraphs
	WarmingUp
	Ready
)

// String completes "The log ends while the engine is ...".
func (s Step) String() string {
	return [...]string{
		"", "starting", "downloading the model", "connecting its ranks", "fitting the model to memory", "loading the weights",
		"compiling the model", "allocating the KV cache", "capturing CUDA graphs", "warming up", "ready",
	}[s]
}

// A Fit is what llama.cpp's automatic choice of layers and context reported.
type Fit struct {
	Line                      int     // of its outcome, else of its last message; 0 if the log shows no fit
	ProjectedBytes, FreeBytes float64 // of device memory, before any change
	Succeeded                 bool
	StoppedBy                 string // the Option.Name of what the user set that made it give up, such as n_gpu_layers
}

// A ModelShape is a model's size and geometry, as its loader printed them.
type ModelShape struct {
	Line         int    // of the parameter count, else of the first of these facts
	Architecture string // as the engine names it: "qwen3moe", "Qwen3ForCausalLM"
	SizeLabel    string // such as "8B" or "30B.A3B"
	FileBytes    float64
	Parameters   float64

	Blocks, Embedding, Vocabulary, FeedForward int
	Heads, KVHeads                             int // the most of any block
	// KeyWidth and ValueWidth are the elements that one token adds to one block's KV cache, as a mean over the blocks.
	KeyWidth, ValueWidth int
	SlidingWindow        int // tokens
	LatentRank           int // of a compressed KV cache
	Recurrent            bool

	Experts, ExpertsUsed, SharedExperts, ExpertFeedForward int
}

// A Device is a processor that a start names.
type Device struct {
	ID      string // as Allocation.Device has it: "CUDA0", "Metal", "RPC[host:port]", "CPU"
	Name    string // as printed; may be ""
	Backend string // one of the Backend constants, or ""
	// TotalBytes is its memory, or under Metal the recommended working set. FreeBytes is what was
	// free before the model was loaded.
	TotalBytes, FreeBytes float64
	Integrated            bool // a GPU that says that it uses the system's memory
	Line                  int  // of its memory, else of its name
}

// Values of Device.Backend.
const (
	BackendCPU    = "CPU"
	BackendCUDA   = "CUDA"
	BackendROCm   = "ROCm"
	BackendVulkan = "Vulkan"
	BackendMetal  = "Metal"
	BackendSYCL   = "SYCL"
	BackendRPC    = "RPC" // across a network
)

// An Allocation is a part of where the memory went. Where ranks are alike, as under vLLM and
// SGLang, it is what each of them holds.
type Allocation struct {
	Device string // as the engine names it
	OnHost bool   // system memory, as against a GPU's
	Use    string // one of the Use constants; a draft or vision model's other buffers have "draft " or "vision " before theirs
	Bytes  float64
	Line   int
}

// Values of Allocation.Use.
const (
	UseWeights     = "weights"
	UseKVCache     = "KV cache"
	UseRecurrent   = "recurrent state"
	UseCompute     = "compute"
	UseOutput      = "output"
	UseGraphs      = "CUDA graphs"
	UseDraftModel  = "draft model"
	UseVisionModel = "vision model"
	UseWhole       = "model"           // weights, cache and compute together
	UseEstimate    = "estimated total" // what a scheduler expected, where nothing says what was allocated
)

// A KVCache is one cache of the main model, over all devices.
type KVCache struct {
	Bytes   float64
	Tokens  int  // that it holds, over all slots
	Layers  int  // 0 if not printed
	Sliding bool // it keeps only the sliding window
	Line    int
}

// NewSetup starts a setup at a line, and returns the scope for its records.
// The reader fills in Scope.Setup as it learns more.
func (b *Builder) NewSetup(engine string, line int) *Scope {
	s := b.NewScope(nil)
	s.setup = &Setup{Engine: engine, Line: line, Instance: b.Instance}
	b.t.Setups = append(b.t.Setups, s.setup)
	return s
}
