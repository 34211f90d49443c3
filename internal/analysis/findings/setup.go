package findings

import (
	"cmp"
	"fmt"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// setupsWhere returns the first setup that is faulty, and how many are.
func (s *source) setupsWhere(faulty func(*record.Setup) bool) (first *record.Setup, n int) {
	for _, u := range s.setups {
		if faulty(u) {
			first, n = cmp.Or(first, u), n+1
		}
	}
	return first, n
}

func (s *source) reportSetups(id string, line int, first *record.Setup, n int) *report {
	f := s.reportLine(id, doc.Warning, cmp.Or(line, first.Line), first.Engine)
	f.Values["count"] = float64(n)
	return f
}

func partialOffload(s *source) []doc.Finding {
	u, n := s.setupsWhere(func(u *record.Setup) bool { return u.GPULayers < u.Layers })
	if events := s.topics[record.TopicPartialOffload]; n == 0 && events.Len() > 0 {
		return partlyOnCPU(s, events)
	} else if n == 0 {
		return noGPU(s)
	}
	f := s.reportSetups("partial-offload", u.OffloadLine, u, n)
	if u.GPULayers == 0 {
		f.title("None of the model's %d layers is on the GPU", u.Layers)
		f.say("Decode runs on the CPU.")
	} else {
		f.title("Only %d of %d layers are on the GPU", u.GPULayers, u.Layers)
		f.say("Every token waits for the CPU to compute the other %s.", human.Plural(u.Layers-u.GPULayers, "layer"))
	}
	if u.Context > 0 && u.GPULayers > 0 {
		slots := ""
		if u.Slots > 1 {
			slots = fmt.Sprintf(" for each of %d slots", u.Slots)
		}
		f.say("A context of %s tokens%s competes for the same memory.", human.Count(u.Context), slots)
	}
	if _, whole := s.setupsWhere(func(o *record.Setup) bool { return o.Model == u.Model && o.Layers > 0 && o.GPULayers == o.Layers }); whole > 0 && u.Model != "" {
		f.say("At other times in this log the same model fitted whole.")
	}
	return f.done()
}

// partlyOnCPU is partialOffload for a log that gives a share of the bytes, and no layers.
func partlyOnCPU(s *source, events record.Rows) []doc.Finding {
	f, first := s.counted("partial-offload", doc.Warning, events), events.At(0)
	size, onGPU := first.Or(record.Needed, 0), first.Or(record.Limit, 0)
	if onGPU <= 0 || size <= 0 {
		f.title("None of the model is on the GPU")
		f.say("Decode runs on the CPU.")
	} else {
		f.title("Only %s of the model is on the GPU", human.Percent(onGPU/size))
		f.say("It needs %s with its context, and every token waits for the CPU to compute the rest.", human.Bytes(size))
	}
	return f.done()
}

// noGPU is a note, since a machine without a GPU is not at fault.
func noGPU(s *source) []doc.Finding {
	events := s.topics[record.TopicNoGPU]
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("partial-offload", doc.Note, events)
	f.title("No GPU was found, so the model runs on the CPU")
	f.quote(events.At(0))
	f.Advice = adviceFor("no-gpu", s.engineOf(events.At(0)))
	return f.done()
}

func tooManyThreads(s *source) []doc.Finding {
	u, n := s.setupsWhere(func(u *record.Setup) bool { return u.Cores > 0 && u.Threads > u.Cores })
	if n == 0 {
		return nil
	}
	f := s.reportSetups("too-many-threads", 0, u, n)
	f.title("%s threads share %s", human.Count(u.Threads), human.Plural(u.Cores, "core"))
	f.say("The threads wait for each other at every step, so those without a core hold up the rest.")
	return f.done()
}

// cpuAttention looks for a graph that leaves the GPU in every layer although all layers are on it.
// Experts kept in system memory split the graph as often, and on purpose.
func cpuAttention(s *source) []doc.Finding {
	u, n := s.setupsWhere(func(u *record.Setup) bool {
		quantised := strings.Contains(u.KeyType+u.ValueType, "q")
		return quantised && u.FlashAttention != "off" && u.Layers > 0 && u.GPULayers == u.Layers &&
			u.GraphSplits >= u.Layers && hostShare(u) <= embeddingShare
	})
	if n == 0 {
		return nil
	}
	f := s.reportSetups("cpu-attention", 0, u, n)
	f.title("Part of every layer seems to run on the CPU")
	f.say("All %d layers are on the GPU, yet the graph is split %s. The KV cache has %s keys and %s values.",
		u.Layers, times(u.GraphSplits), u.KeyType, u.ValueType)
	return f.done()
}

// embeddingShare is the most of a large model's weights that its embeddings, which stay in system memory, make up.
const embeddingShare = 0.2

func weightBytes(u *record.Setup) (onHost, all float64) {
	for _, a := range u.Memory {
		if a.Use == "weights" {
			if all += a.Bytes; a.OnHost {
				onHost += a.Bytes
			}
		}
	}
	return onHost, all
}

func hostShare(u *record.Setup) float64 {
	onHost, all := weightBytes(u)
	return onHost / max(all, 1)
}

// weightsOnHost finds a model that is partly in system memory although all its layers count as on the GPU.
// A small model's embeddings can be a large share of it, so the size must be large too.
func weightsOnHost(s *source) []doc.Finding {
	const leastBytes = 8e9
	u, n := s.setupsWhere(func(u *record.Setup) bool {
		onHost, all := weightBytes(u)
		return u.Layers > 0 && u.GPULayers == u.Layers && onHost >= leastBytes && onHost < all && hostShare(u) > 2*embeddingShare
	})
	if n == 0 {
		return nil
	}
	onHost, _ := weightBytes(u)
	f := s.reportSetups("weights-on-host", u.OffloadLine, u, n)
	f.Severity = doc.Note
	f.title("Much of the model is in system memory")
	f.say("All %d layers count as on the GPU, yet up to %s of weights lie in system memory.", u.Layers, human.Bytes(onHost))
	return f.done()
}
