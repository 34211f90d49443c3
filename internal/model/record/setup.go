package record

// A Setup is one start of an engine with one model, as its start-up lines describe it.
// Records from different setups are different processes: their clocks and request ids are unrelated.
// What the log does not tell stays zero.
type Setup struct {
	Line   int    // where it begins
	Engine string // "llama.cpp", "ollama", "vllm", "sglang", "mlx", "koboldcpp", "tabby"; chooses the advice
	Build  string
	Device string // several are joined with ", "

	Model      string // without its folder and extension
	Quant      string
	DraftModel string // or the method, where there is no model

	GPULayers, Layers int // on the GPU, out of all; Layers is 0 where the log does not say
	OffloadLine       int
	Context           int // tokens for one request
	TrainedContext    int
	KVTokens          int // the capacity of a KV cache that all requests share
	Slots             int
	Batch, MicroBatch int
	Threads, Cores    int
	KeyType           string // of the KV cache, such as "f16"
	ValueType         string
	FlashAttention    string // "on", "off" or "auto"
	GraphSplits       int
	LoadS             float64
	Memory            []Allocation
}

// An Allocation is a part of where the memory went.
type Allocation struct {
	Device string // as the engine names it
	OnHost bool   // system memory, as against a GPU's
	Use    string // "weights", "KV cache", "compute", "draft model", ...
	Bytes  float64
}

// NewSetup starts a setup at a line, and returns the scope for its records.
// The reader fills in Scope.Setup as it learns more.
func (b *Builder) NewSetup(engine string, line int) *Scope {
	s := b.NewScope(nil)
	s.setup = &Setup{Engine: engine, Line: line}
	b.t.Setups = append(b.t.Setups, s.setup)
	return s
}
