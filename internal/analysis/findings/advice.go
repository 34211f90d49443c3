package findings

import (
	"maps"
	"strings"

	"tokscope/internal/model/record"
)

// The engines, as Setup.Engine names them.
const (
	llamaCpp = "llama.cpp"
	ollama   = "ollama"
	vllm     = "vllm"
	sglang   = "sglang"
	mlx      = "mlx"
	kobold   = "koboldcpp"
	tabby    = "tabby"
	// anyEngine's advice comes first, whatever the engine.
	anyEngine = ""
)

func (s *source) engineOf(r record.Row) string {
	if u := r.Setup(); u != nil && u.Engine != "" {
		return u.Engine
	}
	return engineOfFormat(r.Format())
}

func engineOfFormat(format string) string {
	switch {
	case format == "llama-benchy": // a client, of any server
		return anyEngine
	case strings.HasPrefix(format, "llama-"):
		return llamaCpp
	}
	return strings.TrimSuffix(format, "-server")
}

func adviceFor(subject, engine string) string {
	general := fixedAdvice[subject][anyEngine]
	if option := fixedAdvice[subject][engine]; option != general {
		return strings.TrimSpace(general + " " + option)
	}
	return general
}

type byEngine map[string]string

// largerContext names the option that sets the context.
func largerContext(general string) byEngine {
	return byEngine{
		anyEngine: general,
		llamaCpp:  "The option is -c; unless the KV cache is unified, each of the -np slots gets only its share.",
		ollama:    "Set num_ctx in the request, or OLLAMA_CONTEXT_LENGTH for the server.",
		vllm:      "The option is --max-model-len.",
		sglang:    "The option is --context-length.",
		mlx:       "The option is --max-kv-size.",
		kobold:    "The option is --contextsize.",
		tabby:     "The options are max_seq_len and cache_size.",
	}
}

// lessMemory names the options that free device memory.
func lessMemory(general string) byEngine {
	return byEngine{
		anyEngine: general,
		llamaCpp:  "Try a smaller -c or -ub, or -ctk q8_0 -ctv q8_0.",
		ollama:    "Try a smaller num_ctx or OLLAMA_NUM_PARALLEL, or OLLAMA_KV_CACHE_TYPE=q8_0 with OLLAMA_FLASH_ATTENTION=1.",
		vllm:      "Try a smaller --max-model-len, --max-num-seqs or --gpu-memory-utilization.",
		sglang:    "Try a smaller --mem-fraction-static or --chunked-prefill-size.",
		mlx:       "Try --kv-bits 8 or a smaller quantisation, or raise iogpu.wired_limit_mb with sysctl.",
		kobold:    "Try a smaller --contextsize or --gpulayers, or --quantkv.",
		tabby:     "Try a smaller cache_size or chunk_size, or a quantised cache_mode.",
	}
}

var depthAdvice = byEngine{
	anyEngine: "This is normal: each token attends to all those before it. Keep the context short, and compare speeds only at equal depth.",
	llamaCpp:  "Flash attention (-fa on) usually flattens the decline.",
	ollama:    "OLLAMA_FLASH_ATTENTION=1 usually flattens the decline.",
}

var draftLength = byEngine{
	llamaCpp: "The draft length is --spec-draft-n-max (--draft-max in older builds).",
	vllm:     "The draft length is num_speculative_tokens in --speculative-config.",
	sglang:   "The draft length is set by --speculative-num-steps and --speculative-num-draft-tokens.",
	mlx:      "The draft length is --num-draft-tokens.",
	kobold:   "The draft length is --draftamount.",
}

func (options byEngine) after(general string) byEngine {
	all := maps.Clone(options)
	all[anyEngine] = general
	return all
}

// advice holds usual causes and what to try, by finding or by a case of one.
var fixedAdvice = map[string]byEngine{
	"decode-drop": lessMemory("The log does not show the cause. Usual ones are GPU memory spilling into system memory, " +
		"another program taking the GPU or CPU, and heat or a power limit. Watch memory and clocks while it happens; if memory is full, free some."),
	"more-drops":    {anyEngine: "Filter the log by time or request to see them."},
	"prefill-depth": depthAdvice,
	"decode-depth":  depthAdvice,
	"cliff": lessMemory("Usually the context no longer fits in fast memory. " +
		"If the depths ran in order, heat can look the same: run them in reverse to tell."),
	"concurrency": {
		anyEngine: "Streams share each step, so one stream's speed is not the server's. Allow fewer at once if each user's speed matters more than the total.",
		llamaCpp:  "The option is -np.", ollama: "The option is OLLAMA_NUM_PARALLEL.",
		vllm: "The option is --max-num-seqs.", sglang: "The option is --max-running-requests.",
	},
	"cache-miss": {
		anyEngine: "Sliding-window and recurrent models can only resume from a saved state. " +
			"Usually the client changed earlier text, for instance by dropping the model's reasoning; keep the history as it was.",
		llamaCpp: "More --ctx-checkpoints or a smaller --checkpoint-min-step shorten the way back, and --swa-full avoids it for sliding-window models.",
	},
	"cache-unused": {
		anyEngine: "Usually the client changes something early in the prompt, such as the time, or has caching off.",
		llamaCpp:  "Check that requests do not set cache_prompt to false; older builds need it set to true.",
	},
	"cache-swap": {
		anyEngine: "Conversations that take turns push each other out of the slots.",
		llamaCpp:  "Add slots with -np, or lower --cache-ram (0 turns it off) if prompts are seldom used again.",
	},
	"draft":         draftLength.after("Compare with a run without drafts to see the gain. Shorter drafts suit a low rate, longer ones a high rate."),
	"draft-useless": draftLength.after("Rejected drafts cost time, so try without them. Usually the draft model does not fit this model or this kind of text."),
	"load-dominates": {
		anyEngine: "Keep the model loaded between requests, and leave a cold start out of a benchmark.",
		ollama:    "Set keep_alive in the request, or OLLAMA_KEEP_ALIVE.",
	},
	"load-overhead": {
		anyEngine: "The model stayed loaded, so keeping it longer will not help. The time goes into preparing each request; " +
			"try another version of the server, or send fewer and larger requests.",
	},
	"load-unclear": {
		anyEngine: "Send the request again. If the load time goes away it was a cold start; if it stays, it is overhead on each request.",
	},
	"reloads": {
		anyEngine: "Usually the model timed out, made room for another, or was asked for with other settings.",
		ollama:    "Raise OLLAMA_KEEP_ALIVE and OLLAMA_MAX_LOADED_MODELS, and send the same num_ctx every time.",
		llamaCpp:  "Raise --models-max for the router, or ttl in llama-swap.",
	},
	"context-overflow": largerContext("Send shorter prompts, or raise the context."),
	"context-shift":    largerContext("Limit the reply's length, or raise the context."),
	"truncated":        largerContext("Send shorter prompts, or raise the context."),
	"context-reduced":  largerContext("Ask for a context that the model and the memory allow."),
	"out-of-memory":    lessMemory("The weights, the KV cache and the work buffers must fit together, beside other programs."),
	"memory-tight":     lessMemory("A model near the limit can be paged out and slow down severalfold."),
	"partial-offload": {
		anyEngine: "If the model does not fit, a smaller context or quantisation makes room for more layers.",
		llamaCpp:  "Set -ngl 99, with a build that has GPU support.",
		ollama:    "Try a smaller num_ctx or OLLAMA_NUM_PARALLEL, and check with ollama ps.",
		kobold:    "The option is --gpulayers.",
	},
	"no-gpu": {anyEngine: "If this machine has a GPU, check its driver, and that the engine was built for it."},
	"too-many-threads": {
		anyEngine: "Use no more threads than there are physical cores.",
		llamaCpp:  "The option is -t.", ollama: "The option is num_thread.", kobold: "The option is --threads.",
	},
	"cpu-attention": {
		anyEngine: "Usually the GPU build has no attention kernel for these KV types. Try f16, or q8_0 for both.",
		llamaCpp:  "The options are -ctk and -ctv; a CUDA build with GGML_CUDA_FA_ALL_QUANTS has more kernels.",
		ollama:    "The option is OLLAMA_KV_CACHE_TYPE.",
	},
	"kv-full": {
		anyEngine: "With a full KV cache, requests wait, or are evicted and computed again. Make the cache larger, or run fewer at once.",
		llamaCpp:  "Raise -c, or lower -np.",
		ollama:    "Raise num_ctx, or lower OLLAMA_NUM_PARALLEL.",
		vllm:      "Raise --gpu-memory-utilization, use --kv-cache-dtype fp8, or lower --max-num-seqs.",
		sglang:    "Raise --mem-fraction-static or --schedule-conservativeness, or lower --max-running-requests.",
	},
	"queueing": {
		anyEngine: "Send less at once, or add capacity. Admitting more requests helps only while the KV cache has room.",
		llamaCpp:  "The limit is -np.", ollama: "The limits are OLLAMA_NUM_PARALLEL and OLLAMA_MAX_QUEUE.",
		vllm: "The limit is --max-num-seqs.", sglang: "The limit is --max-running-requests.", tabby: "The limit is max_batch_size.",
	},
	"queue-for-prefill": {
		anyEngine: "Usually long prompts are read one after another, and the rest wait their turn. Send shorter prompts or reuse their beginnings; larger prefill batches may help.",
		vllm:      "The option is --max-num-batched-tokens.", sglang: "The option is --chunked-prefill-size.",
	},
	"weights-on-host": {
		anyEngine: "This is usual for a mixture of experts that does not fit the GPU. System memory then sets the decode speed, so move as much to the GPU as fits.",
		llamaCpp:  "The options are --n-cpu-moe and -ot.",
	},
	"cached-prefill": {
		anyEngine: "Usually the prompt was cached, and counted as if it had been computed; or a client took too much latency off its time. To measure prefill, use long prompts that each begin with new text.",
	},
	"no-speeds": {
		anyEngine: "A total time mixes waiting, loading, prefill and decode.",
		ollama:    "For speeds, use ollama run --verbose, or paste the API's last reply.",
	},
	"slow-path": {
		anyEngine: "Usually the backend or a setting does not support it.",
		llamaCpp:  "Check the backend, -fa and the KV types (-ctk, -ctv).",
		vllm:      "Leave out --enforce-eager.",
		sglang:    "Decode leaves the CUDA graph when the batch outgrows --cuda-graph-max-bs.",
	},
	"throttling": {anyEngine: "At a power cap this is by design; nvidia-smi -q -d PERFORMANCE names the reason, and -pl sets the cap. If the chip is hot, improve its cooling."},
	"crash":      {anyEngine: "The lines just before it usually name the cause. If they do not, look in the system log for a process killed for memory."},
	"failed":     {anyEngine: "The server's own log around that time should give the reason."},
	"cancelled":  {anyEngine: "This is harmless if someone pressed stop. Otherwise look at the timeouts of the client and of any proxy."},
	"timeout": {
		anyEngine: "Raise the timeout of the client or of the proxy; a retry of a long prompt will otherwise time out again.",
		llamaCpp:  "The server's own is --timeout.",
	},
	"unfinished": {anyEngine: "If the engine stopped by itself, look in the system log for a process killed for memory."},
	"no-measurements": {
		anyEngine: "Copy the log after a request has finished.",
		llamaCpp:  "Timings go to standard error and need -lv 3, the default, or more.",
		ollama:    "For speeds, use ollama run --verbose, or paste the API's last reply.",
		vllm:      "Throughput lines need traffic, and no --disable-log-stats.",
		sglang:    "Decode lines come every --decode-log-interval steps.",
		mlx:       "Speeds are printed with --verbose True, the default.",
	},
	"long-reply": {anyEngine: "If that was not meant, set max_tokens and check the stop tokens; a base model or a wrong chat template may never stop."},
	"chunked-tokens": {anyEngine: "Usually a chunk holds several tokens, as with speculative decoding; old clients also counted the first token's wait as a gap. " +
		"For one user's speed, go by the time per output token."},
	"energy":           {anyEngine: "Compare only figures from the same kind of meter. Longer runs, back to back, lower the share of idle time."},
	"coarse-meter":     {anyEngine: "Treat the figures as rough. Measure for a minute or more, or sample faster."},
	"not-measured":     {anyEngine: "To measure decode, generate a hundred tokens or more; to measure prefill, use a new prompt each time."},
	"reported-differs": {anyEngine: "With few runs, percentiles depend on the definition. Use the same one on both sides of a comparison."},
	"excluded":         {anyEngine: "Filter on role=warmup or role=discarded to see them."},
	"incomplete":       {anyEngine: "The benchmark may have been stopped, or the log cut. Run the rest before relying on these settings."},
	"few-runs": {
		anyEngine: enoughRuns,
		mlx:       "In mlx_lm.benchmark the option is --num-trials.",
	},
	"outlier":        {anyEngine: "Medians are hardly moved by a few such runs. Usual causes are a cold start, a cached prompt and other work on the machine."},
	"drift":          {anyEngine: "Usual causes are heat, a filling memory and too short a warm-up. Pause between runs, and interleave what you compare."},
	"noisy":          {anyEngine: "Differences smaller than that mean little. Close other programs, and use more or longer runs."},
	"mixed-settings": {anyEngine: "Compare them, or filter to one, before quoting a figure."},
}

// toolAdvice is by finding and format, for the tools that the engine's advice does not fit.
var toolAdvice = map[string]map[string]string{
	"no-measurements": {
		"llama-bench":         benchFailed,
		"llama-batched-bench": benchFailed + " Tests that exceed -c are left out silently.",
		"llama-sweep-bench":   benchFailed,
	},
	"few-runs": {"llama-bench": enoughRuns + " The option is -r."},
}

const enoughRuns = "It takes 4 runs a side to test a difference, and 6 for an interval; 10 are better."

const benchFailed = "A table with no rows means that the benchmark failed or was stopped before its first result. Look at its last lines, and run it again."
