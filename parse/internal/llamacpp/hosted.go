package llamacpp

import (
	"cmp"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
)

// joinHost ties the process to the load that Ollama has under way, and returns the run that the load is.
// A run that is past loading is an earlier model's, which may still be serving.
func (r *run) joinHost(m *message) *run {
	load := r.s.host.Loading
	if load == nil || load == r.hosted || r.started {
		return r
	}
	if r.hosted != nil || r.scope != nil {
		r = r.restart(m)
	}
	r.hosted, r.setup.Engine = load, record.EngineOllama
	return r
}

// complete adds what the loader printed to a host's setup.
// The loader's layers and buffers are what happened, and so replace the host's estimates.
func complete(host *record.Setup, loader record.Setup) {
	host.Model = cmp.Or(loader.Model, host.Model)
	host.Device = cmp.Or(host.Device, loader.Device)
	for _, d := range loader.Devices {
		dialect.AddDevice(host, d)
	}
	for _, o := range loader.Options {
		dialect.SetOption(host, o)
	}
	if loader.Shape.Line > 0 {
		host.Shape = loader.Shape
	}
	if loader.Step == record.Ready || host.Step != record.Ready && loader.StepLine > host.StepLine {
		dialect.Reach(host, loader.Step, loader.StepLine)
	}
	host.KVCaches, host.KVTokens, host.Fit = loader.KVCaches, loader.KVTokens, loader.Fit
	host.PipelineCopies, host.CopiesLine, host.OverrideLine = loader.PipelineCopies, loader.CopiesLine, loader.OverrideLine
	host.Quant = cmp.Or(host.Quant, loader.Quant)
	host.KeyType, host.ValueType = cmp.Or(loader.KeyType, host.KeyType), cmp.Or(loader.ValueType, host.ValueType)
	host.FlashAttention = cmp.Or(loader.FlashAttention, host.FlashAttention)
	host.Context, host.TrainedContext = cmp.Or(host.Context, loader.Context), cmp.Or(host.TrainedContext, loader.TrainedContext)
	host.Slots, host.GraphSplits = cmp.Or(host.Slots, loader.Slots), loader.GraphSplits
	host.Batch, host.MicroBatch = cmp.Or(host.Batch, loader.Batch), loader.MicroBatch
	host.Threads, host.Cores = cmp.Or(host.Threads, loader.Threads), loader.Cores
	if loader.Layers > 0 {
		host.GPULayers, host.Layers, host.OffloadLine = loader.GPULayers, loader.Layers, loader.OffloadLine
	}
	if len(loader.Memory) > 0 {
		host.Memory = loader.Memory
	}
}

// noteTiming tells a host of a reply's timing.
func (s *source) noteTiming(line int, stage stage, figures timing) {
	if stage == evalStage {
		s.host.TimedLine, s.host.TimedTokens = line, figures.tokens
	}
}
