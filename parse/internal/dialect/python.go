package dialect

import (
	"bytes"
	"iter"
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// Arguments yields the outermost items of a Python call or dictionary, given what follows its
// opening bracket: a=1, b='x' or 'a': 1, 'b': 'x'. An item with nothing after it may have been
// cut, and is left out.
func Arguments(b []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for {
			end := itemEnd(b)
			if end == len(b) {
				return
			}
			if i := bytes.IndexAny(b[:end], "=:"); i > 0 && !yield(string(bytes.Trim(b[:i], ` '"`)), scan.SkipSpace(b[i+1:end])) {
				return
			}
			if b[end] != ',' {
				return
			}
			b = b[end+1:]
		}
	}
}

// itemEnd returns the index of the first comma or closing bracket outside quotes and brackets.
func itemEnd(b []byte) int {
	depth := 0
	for i := 0; i < len(b); i++ {
		switch c := b[i]; {
		case c == '\'' || c == '"':
			text, _ := scan.Quoted(b[i:])
			i += len(text) + 1
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth--
		case c == ')' || c == ']' || c == '}', c == ',' && depth == 0 && (i+1 == len(b) || !scan.IsDigit(b[i+1])):
			return i
		}
	}
	return len(b)
}

// Literal returns a Python scalar. None, lists and objects are absent.
func Literal(b []byte) record.Value {
	if len(b) >= 2 && (b[0] == '\'' || b[0] == '"') {
		return record.Str(string(b[1 : len(b)-1]))
	}
	if v, ok := scan.Number(b); ok {
		return record.Num(v)
	}
	if string(b) == "None" || bytes.ContainsAny(b, "([{<") {
		return record.Value{}
	}
	return Scalar(b)
}

// Tuning reports whether an argument of a server or a load generator bears on its speed.
// They print hundreds, keys among them, and every record inherits those that are kept.
func Tuning(name string) bool { return slices.Contains(tuning, name) }

var tuning = []string{
	"model", "model_path", "dtype", "quantization", "kv_cache_dtype", "device", "attention_backend",
	"max_model_len", "max_seq_len", "context_length", "max_num_seqs", "max_running_requests",
	"max_num_batched_tokens", "chunked_prefill_size", "max_prefill_tokens", "enable_chunked_prefill",
	"gpu_memory_utilization", "mem_fraction_static", "cpu_offload_gb", "block_size", "page_size",
	"tensor_parallel_size", "pipeline_parallel_size", "data_parallel_size", "tp_size", "pp_size", "dp_size", "ep_size",
	"enforce_eager", "disable_cuda_graph", "cuda_graph_max_bs", "cuda_graph_max_bs_decode", "enable_torch_compile",
	"enable_prefix_caching", "disable_radix_cache", "schedule_policy", "async_scheduling",
	"speculative_algorithm", "speculative_draft_model_path", "speculative_num_steps", "speculative_num_draft_tokens",
	"speculative_model", "num_speculative_tokens", "version",
	"backend", "dataset_name", "num_prompts", "request_rate", "burstiness", "max_concurrency",
	"random_input_len", "random_output_len", "label", "tag",
}
