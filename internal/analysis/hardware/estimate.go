package hardware

import (
	"math"

	"tokscope/internal/analysis/advice"
)

// constants turn bytes into time on one vendor's devices. They are fitted to published llama-bench results.
type constants struct {
	weights, cache float64 // the share of the bandwidth that reading each reaches
	latentCache    float64 // the same for a compressed KV cache, whose attention is bound by compute
	unpack         float64 // the bytes that could be read in the time that it takes to unpack a quantised parameter
	layer, expert  float64 // seconds of overhead for each layer, and more for one that routes to experts
	spread         float64 // the usual range reaches this factor to either side
}

var vendorConstants = map[vendor]constants{
	nvidia: {weights: 0.93, cache: 0.85, latentCache: 0.6, unpack: 0.02, layer: 84e-6, expert: 22e-6, spread: 1.25},
	amd:    {weights: 0.88, cache: 0.74, latentCache: 0.3, unpack: 0.05, layer: 74e-6, expert: 43e-6, spread: 1.3},
	apple:  {weights: 0.8, cache: 0.58, latentCache: 0.065, unpack: 0.07, layer: 89e-6, expert: 79e-6, spread: 1.35},
	intel:  {weights: 0.73, cache: 0.57, latentCache: 0.1, unpack: 0.6, layer: 190e-6, expert: 250e-6, spread: 1.9},
	// No results were fitted for these two.
	systemMemory: {weights: 0.65, cache: 0.4, latentCache: 0.1, unpack: 0.05, layer: 100e-6, expert: 100e-6, spread: 1.45},
	anyVendor:    {weights: 0.85, cache: 0.7, latentCache: 0.3, unpack: 0.05, layer: 85e-6, expert: 40e-6, spread: 1.45},
}

const (
	// hbmShare is how much of the usual efficiency one stream reaches on stacked memory.
	hbmShare = 0.64
	// mostQuantisedBits is the mean size of a weight up to which a file counts as quantised.
	mostQuantisedBits = 12
	// hopSeconds is the cost of handing a token to the next GPU, and networkSeconds to another machine.
	hopSeconds     = 0.24e-3
	networkSeconds = 3e-3
	// reduceSeconds is what tensor parallelism spends in each layer on joining its ranks' results.
	reduceSeconds = 50e-6
	// hostTripSeconds is the cost, in each layer whose experts are in system memory, of going there and back.
	hostTripSeconds = 100e-6
)

// Factors by which the range widens where less is known.
const (
	otherEngineDoubt = 1.25 // the constants rest on llama.cpp
	untestedDoubt    = 1.5  // downwards only, as is the next
	unevenDoubt      = 1.35
	parallelDoubt    = 1.2
)

var basisDoubt = [...]float64{fromLoader: 1, fromName: 1.08, fromSize: 1.2}

// A Range is the decode speeds of one stream that the hardware allows, in tokens a second.
type Range struct{ Low, Expected, High, Ceiling float64 }

// A load is what one device does for each token.
type load struct {
	device                   device
	weights, cache           float64 // bytes
	layers, routed, unpacked float64 // unpacked counts the quantised parameters
}

// loads divides a token's work among the devices, and returns the seconds spent between them.
func (r run) loads(p placement, depth float64) (loads []load, between float64) {
	m := r.model
	dense, experts := m.parts()
	experts *= m.expertsUsed
	cache := m.kvElements(depth) * r.elementBytes
	unpacked := m.parameters - m.lookedUp - m.experts*(1-m.expertsUsed)
	if 8*m.bytes/m.parameters > mostQuantisedBits {
		unpacked = 0
	}
	part := func(d device, layerShare, expertShare float64) load {
		l := load{device: d, weights: layerShare*dense + expertShare*experts, cache: layerShare * cache, layers: layerShare * m.layers, unpacked: layerShare * unpacked}
		if m.experts > 0 {
			l.routed = expertShare * m.layers
		}
		return l
	}
	if p.hostExperts > 0 || p.hostLayers > 0 {
		loads = append(loads, part(r.host, p.hostLayers, p.hostExperts))
		between += hostTripSeconds * m.layers * (p.hostExperts - p.hostLayers)
	}
	if p.hostLayers == 1 {
		return loads, between
	}
	ranks := float64(max(r.setup.TensorParallel, 1))
	for i, g := range r.gpus {
		l := part(g.device, g.share*(1-p.hostLayers), g.share*(1-p.hostExperts))
		l.weights, l.cache, l.unpacked = l.weights/ranks, l.cache/ranks, l.unpacked/ranks
		loads = append(loads, l)
		if i > 0 && ranks == 1 {
			between += hopSeconds
		}
	}
	if ranks > 1 {
		between += reduceSeconds * m.layers
	}
	return loads, between + networkSeconds*float64(len(r.remote))
}

func (l load) seconds(bandwidth float64, latent bool) float64 {
	c := vendorConstants[l.device.vendor]
	cache := c.cache
	if latent {
		cache = c.latentCache
	}
	if l.device.hbm {
		bandwidth *= hbmShare
	}
	return (l.weights/c.weights+l.cache/cache+l.unpacked*c.unpack)/bandwidth + l.layers*c.layer + l.routed*c.expert
}

// estimate returns the speeds to expect at a depth. It never looks at a measured one.
func (r run) estimate(p placement, depth float64) Range {
	loads, between := r.loads(p, depth)
	slowest, fastest, reading := between, between, 0.0
	spread, downwards := 1.0, 1.0
	for _, l := range loads {
		slowest += l.seconds(l.device.least, r.model.latent)
		fastest += l.seconds(l.device.most, r.model.latent)
		reading += (l.weights + l.cache) / l.device.most
		spread = max(spread, vendorConstants[l.device.vendor].spread)
		if l.device.untested || r.model.untested {
			downwards = untestedDoubt
		}
	}
	spread *= basisDoubt[r.model.basis]
	if !advice.IsLlamaCpp(r.engine()) {
		spread *= otherEngineDoubt
	}
	if r.setup.TensorParallel > 1 || len(r.remote) > 0 {
		spread *= parallelDoubt
	}
	if r.model.uneven {
		downwards *= unevenDoubt
	}
	return Range{
		Low: 1 / (slowest * spread * downwards), Expected: 1 / math.Sqrt(slowest*fastest),
		High: min(spread/fastest, 1/reading), Ceiling: 1 / reading,
	}
}
