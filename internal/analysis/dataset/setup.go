package dataset

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// An Aspect is something in which two setups can differ.
type Aspect struct {
	Title string
	// Text returns "" where the log does not tell.
	Text func(*record.Setup) string
	// Follows says that it results from the other aspects, so it alone makes no other setup.
	Follows bool
	// Chosen says that the user sets it with an option.
	Chosen  bool
	isField func(name string) bool // may be nil
}

// Is reports whether a field of the records tells the same as the aspect.
func (a Aspect) Is(name string) bool { return a.isField != nil && a.isField(name) }

// Aspects lists what a setup is compared by.
var Aspects = []Aspect{
	{Title: "Engine", Text: func(s *record.Setup) string { return s.Engine }},
	{Title: "Build", isField: IsVersion, Text: func(s *record.Setup) string { return s.Build }},
	{Title: "Device", Text: func(s *record.Setup) string { return s.Device }},
	{Title: "Model", isField: func(name string) bool { return name == record.Model.Name() }, Text: func(s *record.Setup) string { return s.Model }},
	{Title: "Quantisation", Text: func(s *record.Setup) string { return s.Quant }},
	{Title: "Draft model", Chosen: true, Text: func(s *record.Setup) string {
		if s.DraftModel == "" && s.Model != "" && s.Context > 0 { // the start-up lines are there, and name none
			return "none"
		}
		return s.DraftModel
	}},
	{Title: "Layers on the GPU", Text: func(s *record.Setup) string {
		if s.Layers == 0 {
			return countIfKnown(s.GPULayers)
		}
		if s.GPULayers == s.Layers {
			return "all"
		}
		return fmt.Sprintf("%d of %d", s.GPULayers, s.Layers)
	}},
	{Title: "Context", Chosen: true, Text: func(s *record.Setup) string { return countIfKnown(s.Context) }},
	{Title: "Slots", Chosen: true, Text: func(s *record.Setup) string { return countIfKnown(s.Slots) }},
	{Title: "Batch", Chosen: true, Text: func(s *record.Setup) string { return countIfKnown(s.Batch) }},
	{Title: "Micro-batch", Chosen: true, Text: func(s *record.Setup) string { return countIfKnown(s.MicroBatch) }},
	{Title: "Threads", Text: func(s *record.Setup) string { return countIfKnown(s.Threads) }},
	{Title: "KV cache types", Chosen: true, Text: func(s *record.Setup) string { return strings.Trim(s.KeyType+"/"+s.ValueType, "/") }},
	{Title: "Flash attention", Chosen: true, Text: func(s *record.Setup) string { return s.FlashAttention }},
	{Title: "Other options", Chosen: true, Text: otherOptions},
	{Title: "KV cache tokens", Follows: true, Text: func(s *record.Setup) string { return countIfKnown(s.KVTokens) }},
	{Title: "Graph splits", Follows: true, Text: func(s *record.Setup) string { return countIfKnown(s.GraphSplits) }},
	{Title: "GPU memory", Follows: true, Text: func(s *record.Setup) string { return allocated(s, false) }},
	{Title: "System memory", Follows: true, Text: func(s *record.Setup) string { return allocated(s, true) }},
}

// unlistedOptions are those that another aspect has, and those that only say where an instance runs or logs.
var unlistedOptions = wordSet(`model model_tag model_path hf_repo model_draft quantization ctx_size max_model_len context_length n_gpu_layers parallel
	batch_size ubatch_size threads cache_type_k cache_type_v flash_attn
	host port url alias served_model_name tokenizer_path log_file verbose verbosity log_level random_seed seed node_rank base_gpu_id
	data_parallel_rank data_parallel_address dist_init_addr nccl_port`)

// otherOptions lists the arguments that the user gave, by name.
func otherOptions(s *record.Setup) string {
	var given []string
	told := false
	for _, o := range s.Options {
		if !o.Given || o.Kind != record.Argument {
			continue
		}
		told = true
		if !unlistedOptions[o.Name] {
			given = append(given, o.Name+"="+o.Value)
		}
	}
	slices.Sort(given)
	if told && len(given) == 0 {
		return "none"
	}
	return strings.Join(given, " ")
}

func countIfKnown(n int) string {
	if n == 0 {
		return ""
	}
	return human.Count(n)
}

func allocated(s *record.Setup, onHost bool) string {
	var bytes float64
	for _, a := range s.Memory {
		if a.OnHost == onHost {
			bytes += a.Bytes
		}
	}
	if bytes == 0 {
		return ""
	}
	return human.Bytes(bytes)
}

// SetupKey returns a text that is equal for the starts of an engine that have the same setup. It takes nil.
func SetupKey(s *record.Setup) string {
	if s == nil {
		return ""
	}
	var b strings.Builder
	for _, a := range Aspects {
		if !a.Follows {
			b.WriteString(a.Text(s) + "\n")
		}
	}
	return b.String()
}

// SameSetup reports whether two starts of an engine have the same setup.
func SameSetup(a, b *record.Setup) bool { return a == b || SetupKey(a) == SetupKey(b) }

// SetupsOf returns the setups that runs belong to, in order.
func SetupsOf(runs record.Rows) []*record.Setup {
	if !slices.ContainsFunc(runs.Tables(), func(t *record.Table) bool { return len(t.Setups) > 0 }) {
		return nil
	}
	var setups []*record.Setup
	var last *record.Setup
	seen := map[*record.Setup]bool{nil: true}
	for r := range runs.All() {
		if s := r.Setup(); s != last && !seen[s] {
			setups = append(setups, s)
			seen[s], last = true, s
		}
	}
	return setups
}
