package vocab

import (
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

// replyNames are the names in an engine's reply, which mean the same however deep a script has
// nested that reply, each with what it says.
var replyNames = map[string]string{
	// Ollama
	"eval_count": "eval count", "eval_duration": "eval duration", "load_duration": "load duration", "total_duration": "total duration",
	"prompt_eval_count": "prompt eval count", "prompt_eval_duration": "prompt eval duration", "prompt_eval_cached_count": "cached tokens",
	// llama.cpp
	"timings.prompt_n": "prompt tokens", "timings.prompt_ms": "prompt ms", "timings.prompt_per_second": "prompt tps", "timings.cache_n": "cached tokens",
	"timings.predicted_n": "output tokens", "timings.predicted_ms": "decode ms", "timings.predicted_per_second": "decode tps",
	"timings.draft_n": "draft tokens", "timings.draft_n_accepted": "accepted tokens",
	// OpenAI's API
	"usage.prompt_tokens": "prompt tokens used", "usage.completion_tokens": "output tokens", "prompt_tokens_details.cached_tokens": "cached tokens",
}

// replyName returns what a dotted name says, if its last parts are those of an engine's reply.
func replyName(text string) (meaning string, ok bool) {
	for rest, more := text, true; more; {
		meaning, ok = replyNames[rest]
		if ok {
			return meaning, true
		}
		_, rest, more = strings.Cut(rest, ".")
	}
	if holder, isModel := strings.CutSuffix(strings.ToLower(text), ".model"); isModel {
		return "model", slices.ContainsFunc([]string{"response", "reply", "output"}, func(word string) bool { return strings.HasSuffix(holder, word) })
	}
	return "", false
}

// countsWholePrompt reports whether a name's count of the prompt includes what came from the cache.
func countsWholePrompt(text string) bool {
	return strings.HasSuffix(text, "prompt_eval_count") || strings.HasSuffix(text, "usage.prompt_tokens")
}

// separateCached takes the cached tokens out of a count of the whole prompt.
func (in *Interpreter) separateCached() {
	d := in.draft
	cached, _ := d.Num(record.CachedTokens)
	if cached <= 0 {
		return
	}
	prompt, _ := d.Num(record.PromptTokens)
	for _, v := range in.values {
		if v.sense.wholePrompt && v.number == prompt && cached <= prompt {
			d.Set(record.PromptTokens, prompt-cached)
			return
		}
	}
}
