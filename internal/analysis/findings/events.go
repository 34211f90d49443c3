package findings

import (
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func init() {
	register(
		rule{
			id: doc.IDSlowPath, section: setupRules, check: onTopic(record.TopicSlowPath, slowPath), label: "Slow",
			manual: manual{
				sentence: "The engine runs without a CUDA graph or a fast kernel.",
				example:  "Decode ran without its CUDA graph.",
			},
		},
	)
}

func slowPath(s *source, events record.Rows) *report {
	f := s.reportAll(doc.IDSlowPath, doc.Note, events)
	message := strings.ToLower(events.At(0).Text(record.Message))
	running := events.At(0).Or(record.Needed, 0)
	eager := f.target.Current(advice.Eager)
	switch {
	case strings.Contains(message, "kernel compiled for"):
		f.Severity = doc.Warning
		f.title("This build has no flash-attention kernel for the KV cache's types")
		f.say("It converts the cache at every step, which slows long contexts most.")
		f.advise(
			advice.Say("Give the keys and the values the same type."),
			advice.Say("Or build it with {}.", advice.Enable(advice.FlashAttentionKernels)),
		)
	case strings.Contains(message, "eager"), strings.EqualFold(eager, "true"):
		f.title("The engine runs without CUDA graphs, as it was told to")
		f.say("Small models and small batches lose most by this.")
		f.advise(advice.Say("Leave out {} if memory allows.", advice.Remove(advice.Eager)))
	case running > 0:
		f.title("Decode ran without its CUDA graph, with %s running", human.Plural(running, "request"))
		f.say("Decode leaves the graph when a batch is larger than any that was captured.")
		f.advise(advice.Say("Raise {} to the largest batch.", advice.Raise(advice.GraphBatch)))
	default:
		f.title("The engine runs without one of its fast kernels")
		f.say("The backend, the build or a setting does not support it.")
		f.advise(advice.Say("Check what the message names. A newer build, or another backend, may have it."))
	}
	return f
}
