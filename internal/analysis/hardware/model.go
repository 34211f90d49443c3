package hardware

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

//go:embed families.tsv
var familiesTable string

const billion = 1e9

// A geometry is what decides a model's reads, apart from its quantisation.
type geometry struct {
	parameters float64
	layers     float64
	lookedUp   float64 // parameters of the embeddings that a token does not read
	// kvWidth and windowWidth are the elements that one token adds to the KV cache, over the layers that keep every token and those that keep a window.
	kvWidth, windowWidth, window float64
	experts                      float64 // parameters of the routed experts
	expertsUsed                  float64 // the share of them that a token reads
	latent, mxfp4, untested      bool
}

type family struct {
	geometry
	names, sizes, architectures []string
}

var families = sync.OnceValue(func() []family {
	var all []family
	for _, r := range readTable(familiesTable) {
		all = append(all, family{names: r.list(0), sizes: r.list(1), architectures: r.list(2), geometry: geometry{
			parameters: r.number(3) * billion, layers: r.number(4), lookedUp: r.number(5) * billion,
			kvWidth: r.number(6) * r.number(7), windowWidth: r.number(8) * r.number(9), window: r.number(10),
			experts: r.number(11) * billion, expertsUsed: r.number(12) / max(r.number(13), 1),
			latent: r.has(14, "latent"), mxfp4: r.has(14, "mxfp4"), untested: r.has(14, "untested"),
		}})
	}
	return all
})

// A basis says where a model's figures come from. The range widens down the list.
type basis int

const (
	fromLoader basis = iota // its size and geometry are printed, or its size is and its family is known
	fromName                // its family is known, and its size follows from the quantisation's name
	fromSize                // its geometry is guessed from the number of parameters
)

// A model is a geometry with the size of its weights.
type model struct {
	geometry
	name  string
	bytes float64
	basis basis
	// uneven says that the weights have a type whose kernels differ much between backends.
	uneven bool
	// cacheGuessed says that nothing tells which layers keep a KV cache, so its size may be several times off.
	cacheGuessed bool
	line         int
}

// sameSize is how closely a parameter count must match a family's. A file may hold extra heads for drafting.
const sameSize = 0.03

// findModel works a model out from what its loader printed, else from its name.
func findModel(name, quant string, setup *record.Setup) (model, bool) {
	shape, parts := setup.Shape, parseName(name)
	m := model{name: cmp.Or(name, strings.TrimSpace(shape.Architecture+" "+shape.SizeLabel)), bytes: shape.FileBytes, line: shape.Line}
	var known bool
	if shape.Parameters > 0 {
		m.geometry, known = familyBySize(shape)
	} else {
		m.geometry, known = familyByName(parts)
	}
	if !known && shape.Blocks > 0 && shape.Parameters > 0 {
		m.geometry, known = printedGeometry(shape), true
		m.cacheGuessed = shape.Recurrent || shape.SlidingWindow > 0
	}
	if !known {
		label := parseName(shape.SizeLabel)
		total, active := cmp.Or(shape.Parameters, parts.total), cmp.Or(label.active, parts.active)
		if total == 0 || active == 0 && (parts.mixture || label.mixture || strings.Contains(shape.Architecture, "moe")) {
			return m, false
		}
		m.geometry, m.basis, m.cacheGuessed = guessGeometry(total, active), fromSize, true
	}
	m.parameters = cmp.Or(shape.Parameters, m.parameters)
	m.readCaches(setup)
	quant = strings.ToLower(quant) + " " + strings.ToLower(name)
	m.uneven = strings.Contains(quant, "iq") || strings.Contains(quant, "bf16")
	if m.bytes == 0 {
		m.bytes = loadedBytes(setup)
	}
	if m.bytes == 0 {
		m.bytes, m.basis = m.sizeAt(bitsOf(quant, name)), max(m.basis, fromName)
	}
	return m, m.bytes > 0
}

func familyBySize(shape record.ModelShape) (geometry, bool) {
	i := slices.IndexFunc(families(), func(f family) bool {
		sameDepth := shape.Blocks == 0 || math.Abs(float64(shape.Blocks)-f.layers) <= 1
		return slices.Contains(f.architectures, shape.Architecture) && math.Abs(shape.Parameters/f.parameters-1) <= sameSize && sameDepth
	})
	if i < 0 {
		return geometry{}, false
	}
	return families()[i].geometry, true
}

// familyByName takes the family with the longest name that fits. A later version may be built differently.
func familyByName(parts nameParts) (geometry, bool) {
	best := bestOf(families(), func(f family) int {
		longest := 0
		for _, name := range f.names {
			_, after, found := strings.Cut(parts.joined, name)
			otherVersion := len(after) > 1 && after[0] == '.' && scan.IsDigit(after[1])
			if found && !otherVersion && slices.Contains(f.sizes, cmp.Or(parts.size, "-")) {
				longest = max(longest, len(name))
			}
		}
		return longest
	})
	return best[0].geometry, len(best) < len(families())
}

// tiedBelow is the size under which models mostly use their embeddings as the output layer, and so read them.
const tiedBelow = 5 * billion

func printedGeometry(shape record.ModelShape) geometry {
	blocks, width := float64(shape.Blocks), float64(shape.Embedding)
	g := geometry{parameters: shape.Parameters, layers: blocks, kvWidth: blocks * float64(shape.KeyWidth+shape.ValueWidth), latent: shape.LatentRank > 0}
	if g.parameters > tiedBelow {
		g.lookedUp = min(width*float64(shape.Vocabulary), g.parameters/2)
	}
	if shape.Experts > 1 && shape.ExpertsUsed > 0 {
		const matrices, usualShare, mostShare = 3, 0.93, 0.99
		counted := blocks * float64(shape.Experts) * matrices * width * float64(shape.ExpertFeedForward)
		g.experts = min(cmp.Or(counted, usualShare*g.parameters), mostShare*(g.parameters-g.lookedUp))
		g.expertsUsed = min(float64(shape.ExpertsUsed)/float64(shape.Experts), 1)
	}
	return g
}

// guessGeometry gives a model the proportions that are usual at its size. Active is 0 for a dense one.
func guessGeometry(total, active float64) geometry {
	const layersAtABillion, usualWidth, alwaysRead = 18, 2048, 0.5
	g := geometry{parameters: total, layers: math.Round(layersAtABillion * math.Cbrt(total/billion))}
	if active > 0 && active < total {
		g.layers = math.Round(layersAtABillion * math.Cbrt(math.Sqrt(total*active)/billion))
		g.experts = total - alwaysRead*active
		g.expertsUsed = (1 - alwaysRead) * active / g.experts
	}
	g.kvWidth = g.layers * usualWidth
	return g
}

// readCaches prefers the KV caches that the engine allocated, which show a sliding window or recurrent layers.
func (m *model) readCaches(setup *record.Setup) {
	if !slices.ContainsFunc(setup.KVCaches, func(c record.KVCache) bool { return !c.Sliding && c.Tokens > 0 }) {
		return
	}
	m.kvWidth, m.windowWidth, m.cacheGuessed = 0, 0, false
	for _, c := range setup.KVCaches {
		width := c.Bytes / float64(max(c.Tokens, 1)) / elementBytes(setup.KeyType, setup.ValueType)
		if c.Sliding {
			m.windowWidth, m.window = width, cmp.Or(float64(setup.Shape.SlidingWindow), m.window, float64(c.Tokens))
		} else {
			m.kvWidth = width
		}
	}
}

// loadedBytes returns the size of the weights from an engine that holds them all on its GPUs, or 0.
func loadedBytes(setup *record.Setup) float64 {
	if setup.GPULayers < setup.Layers || setup.OverrideLine > 0 {
		return 0
	}
	return allocated(setup, onGPU, record.UseWeights) * float64(max(setup.TensorParallel, 1)*max(setup.PipelineParallel, 1))
}

const mxfp4Bits = 4.25

func (g geometry) sizeAt(bits float64) float64 {
	if !g.mxfp4 {
		return g.parameters * bits / 8
	}
	return (g.experts*mxfp4Bits + (g.parameters-g.experts)*max(bits, denseBitsCap)) / 8
}

// A quantised mixture keeps what every token reads at denseBitsFactor times its mean bits, up to denseBitsCap.
const denseBitsFactor, denseBitsCap = 1.4, 8.5

// parts returns the bytes of the weights that every token reads, and of the routed experts. Embeddings that are only looked up are in neither.
func (m model) parts() (dense, experts float64) {
	bits := 8 * m.bytes / m.parameters
	rest := m.parameters - m.experts
	switch {
	case m.mxfp4 && bits > mxfp4Bits:
		experts = m.experts * mxfp4Bits / 8
	case m.experts > 0:
		experts = max(m.bytes-rest*max(bits, min(denseBitsFactor*bits, denseBitsCap))/8, m.bytes/2)
	}
	lookedUp := (m.bytes - experts) * m.lookedUp / rest
	return m.bytes - experts - lookedUp, experts
}

// activeBytes returns the weights that a token reads.
func (m model) activeBytes() float64 {
	dense, experts := m.parts()
	return dense + experts*m.expertsUsed
}

// kvElements returns the size of the KV cache at a depth.
func (g geometry) kvElements(depth float64) float64 {
	return g.kvWidth*depth + g.windowWidth*min(depth, g.window)
}
