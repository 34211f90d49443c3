package hardware

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/model/record"
)

// A fit is the GPU memory that a model needs with every layer on the GPUs, in bytes.
type fit struct {
	weights, cache, compute, other float64
	free                           float64 // 0 if not known
	context                        float64 // the tokens that the KV cache holds
	// fixedCache is the part of the cache that does not grow with the context: a window, or a recurrent state.
	fixedCache   float64
	elementBytes float64
	// measured says that the engine printed all these, with every layer on the GPUs.
	measured bool
	// guessed says that the KV cache is neither printed nor known from the model.
	guessed bool
}

const (
	usualContext = 4096
	usualCompute = 400 * mebibyte
	// headroom is what the driver and the runtime take beside the buffers.
	headroom = 256 * mebibyte
)

func (f fit) needed() float64 { return f.weights + f.cache + f.compute + f.other }
func (f fit) known() bool     { return f.weights > 0 && f.free > 0 && !f.guessed }
func (f fit) fits() bool      { return f.known() && f.needed()+headroom <= f.free }

func (r run) fit(p placement) fit {
	s := r.setup
	f := fit{elementBytes: r.elementBytes, context: r.cacheTokens()}
	for _, g := range r.gpus {
		if g.free() == 0 || len(r.remote) > 0 {
			f.free = 0
			break
		}
		f.free += g.free()
	}
	f.weights = allocated(s, onGPU, record.UseWeights)
	f.measured = f.weights > 0 && !p.usesHost()
	if ranks := float64(s.TensorParallel); ranks > 1 && len(r.gpus) > 1 {
		f.free /= float64(len(r.gpus)) // the allocations are one rank's
	}
	switch {
	case f.measured:
	case r.hasModel:
		dense, experts := r.model.parts()
		f.weights = (dense + experts) / float64(max(s.TensorParallel, 1))
	default:
		f.weights = allocated(s, anywhere, record.UseWeights)
	}
	f.guessed = allocated(s, anywhere, record.UseKVCache) == 0 && (!r.hasModel || r.model.cacheGuessed)
	f.fixedCache = allocated(s, anywhere, record.UseRecurrent)
	f.cache = f.fixedCache + cmp.Or(allocated(s, anywhere, record.UseKVCache), r.model.kvElements(f.context)*r.elementBytes)
	f.fixedCache = min(f.fixedCache+r.model.windowWidth*r.model.window*r.elementBytes, f.cache)
	computeUses := []string{record.UseCompute, record.UseGraphs}
	f.compute = cmp.Or(allocated(s, onGPU, computeUses...), allocated(s, anywhere, computeUses...), usualCompute)
	f.other = allocated(s, onGPU) - allocated(s, onGPU, record.UseWeights, record.UseKVCache, record.UseRecurrent, record.UseCompute, record.UseGraphs, record.UseWhole)
	return f
}

// cacheTokens returns how many tokens the KV cache holds, over all slots.
func (r run) cacheTokens() float64 {
	s := r.setup
	if i := slices.IndexFunc(s.KVCaches, func(c record.KVCache) bool { return !c.Sliding && c.Tokens > 0 }); i >= 0 {
		return float64(s.KVCaches[i].Tokens)
	}
	if tokens := cmp.Or(s.KVTokens, s.Context*max(s.Slots, 1)); tokens > 0 {
		return float64(tokens)
	}
	if r.row != nil {
		return max(r.row.Or(record.ContextTokens, 0), usualContext)
	}
	return usualContext
}

// with returns the fit at another context and another size of the cache's elements.
func (f fit) with(context, elementBytes float64) fit {
	if context == f.context && elementBytes == f.elementBytes {
		return f
	}
	f.cache = f.fixedCache + f.bytesPerToken()*context*elementBytes/f.elementBytes
	f.context, f.elementBytes, f.measured = context, elementBytes, false
	return f
}

func (f fit) bytesPerToken() float64 { return (f.cache - f.fixedCache) / f.context }

// largestContext returns the most tokens that would fit, as a round number, or 0.
func (f fit) largestContext() float64 {
	const step = 1024
	if f.bytesPerToken() <= 0 {
		return 0
	}
	tokens := f.context + (f.free-headroom-f.needed())/f.bytesPerToken()
	return max(math.Floor(tokens/step)*step, 0)
}
