package hardware

import (
	"slices"
	"strconv"

	"tokscope/internal/model/record"
)

// A placement says what lies in system memory. The zero placement has everything on the GPUs.
type placement struct {
	hostLayers  float64 // the share of the layers
	hostExperts float64 // the share of the experts; never less than hostLayers
	// unclear says that tensors were moved, and the log does not say how many.
	unclear bool
	// assumed says that the log does not tell where the model lies.
	assumed bool
	line    int
}

func (p placement) usesHost() bool { return p.hostLayers > 0 || p.hostExperts > 0 || p.unclear }

// wholeShare is the least share of the weights in the GPUs' buffers at which they hold the whole model.
const wholeShare = 0.85

func layersOnHost(share float64) placement {
	share = min(max(share, 0), 1)
	return placement{hostLayers: share, hostExperts: share}
}

// placement reads where the model lies from the offload lines and the buffers, else from the options.
func (r run) placement() placement {
	s, layers := r.setup, r.model.layers
	var p placement
	asked, err := strconv.ParseFloat(r.option("n_gpu_layers", "ngl"), 64)
	switch {
	case r.cpuOnly:
		return layersOnHost(1)
	case s.Layers > 0:
		p = layersOnHost(1 - float64(s.GPULayers)/float64(s.Layers))
	case err == nil && asked >= 0 && r.hasModel:
		p = layersOnHost(1 - asked/layers)
	default:
		p.assumed = err != nil && len(s.Memory) == 0 && (r.row == nil || r.row.Traits().Class != record.Benchmark)
	}
	p.line = s.OffloadLine
	if !r.hasModel || p.hostLayers == 1 {
		return p
	}
	dense, experts := r.model.parts()
	onGPUs := allocated(s, onGPU, record.UseWeights)
	moved := numberIn(r.option("n_cpu_moe", "ncmoe"))
	switch {
	case onGPUs > 0 && s.Shape.FileBytes > 0:
		missing := (1-p.hostLayers)*(dense+experts) - onGPUs
		if missing < (1-wholeShare)*(dense+experts) && s.OverrideLine == 0 || missing <= 0 {
			break
		}
		if experts > 0 {
			p.hostExperts = min(p.hostExperts+missing/experts, 1)
		} else {
			p.hostLayers, p.hostExperts = 1-onGPUs/dense, 1-onGPUs/dense
		}
	case moved > 0:
		p.hostExperts = min(max(p.hostExperts, moved/layers), 1)
	case isOn(r.option("cpu_moe")):
		p.hostExperts = 1
	default:
		p.unclear = s.OverrideLine > 0 || isOn(r.option("tensor_buft_overrides", "override_tensor", "ot")) || isOn(r.option("cpu_offload_gb"))
	}
	p.unclear = p.unclear || isOn(r.option("no_kv_offload", "nkvo"))
	return p
}

func isOn(value string) bool { return !slices.Contains([]string{"", "none", "false", "0"}, value) }
