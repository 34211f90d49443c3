package overview

import (
	"slices"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const maxCards = 6

// setupCards describes each distinct setup of a source once, however often the engine started with it.
func setupCards(data *dataset.Dataset) []doc.Card {
	type identity struct{ source, setup string }
	var cards []doc.Card
	var order []identity
	starts := map[identity]int{}
	omitted := 0
	for _, t := range data.All.Tables() {
		for _, s := range t.Setups {
			id, facts := identity{t.Source, dataset.SetupKey(s)}, setupFacts(s)
			switch {
			case namesOnly(s, facts):
			case starts[id] > 0:
				starts[id]++
			case len(cards) < maxCards:
				starts[id] = 1
				order = append(order, id)
				cards = append(cards, doc.Card{Title: "Setup", At: doc.Ref{Source: t.Source, Line: s.Line}, Facts: facts})
			default:
				omitted++
			}
		}
	}
	for i := range cards {
		c := &cards[i]
		if len(cards) > 1 {
			c.Title += " at line " + strconv.Itoa(c.At.Line)
		}
		if len(cards) > 1 && len(data.All.Tables()) > 1 {
			c.Title += " of " + c.At.Source
		}
		if n := starts[order[i]]; n > 1 {
			c.Facts = append(c.Facts, doc.Fact{Label: "Started", Value: human.Count(n) + " times"})
		}
	}
	if omitted > 0 {
		last := &cards[len(cards)-1]
		last.Facts = append(last.Facts, doc.Fact{Label: "Not shown", Value: human.Plural(omitted, "later start") + " with other setups"})
	}
	return cards
}

// namesOnly reports whether a card would say no more than the source's own line and the tables do.
func namesOnly(s *record.Setup, facts []doc.Fact) bool {
	return len(facts) < 2 || len(facts) == len(setupFacts(&record.Setup{Engine: s.Engine, Model: s.Model})) && s.Build == ""
}

// countBetween writes n between two texts, or nothing where the log did not tell it.
func countBetween(before string, n int, after string) string {
	if n <= 0 {
		return ""
	}
	return before + human.Count(n) + after
}

func setupFacts(s *record.Setup) []doc.Fact {
	var facts []doc.Fact
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, doc.Fact{Label: label, Value: value})
		}
	}
	add("Engine", human.Join(" ", s.Engine, s.Build))
	add("Device", s.Device)
	add("Model", s.Model)
	add("Quantisation", s.Quant)
	add("Draft", s.DraftModel)
	if s.Layers > 0 {
		add("Layers on the GPU", strconv.Itoa(s.GPULayers)+" of "+strconv.Itoa(s.Layers))
	}
	add("Context", human.Join(", ", countBetween("", s.Context, " tokens"), countBetween("trained for ", s.TrainedContext, "")))
	add("Slots", countBetween("", s.Slots, ""))
	kinds := s.KeyType
	if s.KeyType != s.ValueType && s.ValueType != "" {
		kinds = "K " + s.KeyType + ", V " + s.ValueType
	}
	add("KV cache", human.Join(", ", kinds, countBetween("", s.KVTokens, " tokens")))
	add("Flash attention", s.FlashAttention)
	if s.Batch > 0 {
		add("Batch", human.Count(s.Batch)+countBetween(", micro-batch ", s.MicroBatch, ""))
	} else {
		add("Micro-batch", countBetween("", s.MicroBatch, ""))
	}
	if s.Threads > 0 {
		add("Threads", human.Count(s.Threads)+countBetween(" of ", s.Cores, ""))
	}
	facts = append(facts, memoryFacts(s.Memory)...)
	if s.LoadS > 0 {
		add("Load time", human.Seconds(s.LoadS))
	}
	return facts
}

// memoryFacts says where the memory went, a line for each device.
func memoryFacts(memory []record.Allocation) []doc.Fact {
	var devices [][]record.Allocation
	for _, a := range memory {
		switch {
		case a.Bytes <= 0:
			continue
		case a.OnHost:
			a.Device = "the host"
		case a.Device == "":
			a.Device = "the GPU"
		}
		d := slices.IndexFunc(devices, func(uses []record.Allocation) bool { return uses[0].Device == a.Device })
		if d < 0 {
			devices = append(devices, []record.Allocation{a})
		} else if u := slices.IndexFunc(devices[d], func(b record.Allocation) bool { return b.Use == a.Use }); u < 0 {
			devices[d] = append(devices[d], a)
		} else {
			devices[d][u].Bytes += a.Bytes
		}
	}
	var facts []doc.Fact
	for _, uses := range devices {
		var total float64
		var parts []string
		for _, a := range uses {
			total += a.Bytes
			parts = append(parts, a.Use+" "+human.Bytes(a.Bytes))
		}
		value := human.Join(", ", parts...)
		if len(parts) > 1 {
			value = human.Bytes(total) + ": " + value
		}
		facts = append(facts, doc.Fact{Label: "Memory on " + uses[0].Device, Value: value})
	}
	return facts
}
