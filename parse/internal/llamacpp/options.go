package llamacpp

import (
	"bytes"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// optionNames gives the option behind each start-up value that one sets.
var optionNames = map[string]string{
	"n_ctx": "ctx_size", "n_seq_max": "parallel", "n_slots": "parallel", "n_batch": "batch_size", "n_ubatch": "ubatch_size",
	"n_threads": "threads", "flash_attn": "flash_attn", "type_k": "cache_type_k", "type_v": "cache_type_v", "kv_unified": "kv_unified",
	"n_gpu_layers": "n_gpu_layers", "spec_type": "spec_type", "verbosity": "verbosity", "mmap": "mmap",
	"freq_base": "rope_freq_base", "freq_scale": "rope_freq_scale", "mla_attn": "mla_use", "attn_max_b": "attention_max_batch", "fused_moe": "fused_moe",
}

// printedOption reads a value that matters only as an option.
func printedOption(name string) action {
	return func(r *run, m *message, rest []byte) {
		if r.describesMain() && !m.line.Unended {
			r.noteOption(name, dialect.Scalar(bytes.Trim(firstWord(rest), "',)")))
		}
	}
}

func (r *run) noteOption(name string, v record.Value) {
	dialect.SetOption(&r.setup, record.Option{Name: optionNames[name], Value: v.String(), Line: r.now.line})
}

// readTensorLoading reads "loading model tensors, this can take a while... (mmap = true)".
func readTensorLoading(r *run, m *message, rest []byte) {
	if value, ok := scan.After(rest, "(mmap ="); ok {
		printedOption("mmap")(r, m, value)
	}
}

// readProjection reads "projected to use 19400 MiB of device memory vs. 11500 MiB of free device memory".
func readProjection(r *run, _ *message, rest []byte) {
	r.setup.Fit.Line = r.now.line
	if dialect.Has(rest, "of device memory") {
		r.setup.Fit.ProjectedBytes, _ = scan.Size(rest)
		r.setup.Fit.FreeBytes = dialect.SizeAfter(rest, "vs.")
	}
}

func readFitted(r *run, _ *message, _ []byte) {
	r.setup.Fit.Succeeded, r.setup.Fit.Line = true, r.now.line
}

// fitObstacles gives the option behind each of the loader's parameters that a fit names.
var fitObstacles = map[string]string{"tensor_buft_overrides": "override_tensor", "n_ctx": "ctx_size"}

// readFailedFit reads "... to free device memory: n_gpu_layers already set by user to 999, abort".
func readFailedFit(r *run, _ *message, rest []byte) {
	r.setup.Fit.Line = r.now.line
	before, after, ok := strings.Cut(string(rest), " already set by user")
	if !ok {
		return
	}
	name := before[strings.LastIndexAny(before, " :")+1:]
	if option, ok := fitObstacles[name]; ok {
		name = option
	}
	r.setup.Fit.StoppedBy = name
	if value := between([]byte(after), " to ", ","); value != "" {
		dialect.SetOption(&r.setup, record.Option{Name: name, Value: value, Line: r.now.line, Given: true})
	}
}

// readCopies reads "pipeline parallelism enabled (n_copies=4)" and "reserve took 2.55 ms, sched copies = 1".
func readCopies(r *run, m *message, _ []byte) {
	if copies := m.count("n_copies=", "sched copies ="); copies > 0 && !r.secondary {
		r.setup.PipelineCopies, r.setup.CopiesLine = copies, r.now.line
	}
}
