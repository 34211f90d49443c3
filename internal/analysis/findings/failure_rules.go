package findings

import (
	"fmt"

	"tokscope/internal/model/doc"
)

func init() {
	cause := func(id doc.FindingID, mark, sentence, example string) rule {
		return rule{id: id, section: failureRules, mark: mark, manual: manual{sentence: sentence, example: example, values: []doc.ValueName{doc.ValueCount}}}
	}
	crash := cause(doc.IDCrash, "crash",
		"An error of no other kind ended the work. One that tokscope does not know is quoted. An abort after Ctrl-C is only a note.",
		"vLLM crashed with “IndexError: tuple index out of range”. It was raised in forward (logits.py:58).")
	crash.check = failureFindings
	crash.manual.thresholds = []string{
		"The errors between two pieces of work, or two starts, are one failure. Its line is the first error with a known meaning, else the first error; the others are its consequences.",
		fmt.Sprintf("A consequence still belongs to the error before it after %d lines of work, which other processes may print.", lateWork),
		fmt.Sprintf("In a log with no engine in it, an error that any program might print counts only if the log has fewer than %d entries of its own, and under %d lines before the error and %d after it.", fewEntries, pasteHead, pasteTail),
	}
	crash.manual.blindSpots = "A process that is killed prints nothing. [failures.md](failures.md) says how errors are found."
	register(
		cause(doc.IDOutOfMemory, "out of memory", "An allocation of GPU or system memory failed. It is a note if the engine recovered.",
			"llama.cpp ran out of GPU memory. It asked for 2.15 GiB. The allocation failed for a compute buffer."),
		cause(doc.IDKVTooSmall, "KV cache too small", "The memory left for the KV cache cannot hold the context.",
			"The KV cache cannot hold one request of the full context length. One such request needs 16,384 tokens, and the cache has room for 5,120 tokens."),
		cause(doc.IDUnsupportedModel, "unsupported model", "This build does not know the model's architecture, its quantisation or an operation that it needs.",
			"This build of llama.cpp does not know the architecture “heron”."),
		cause(doc.IDBadModelFile, "bad model file", "The model's files are missing, damaged, or not what the engine expects.",
			"The model file is cut short or damaged."),
		cause(doc.IDGPUUnusable, "GPU unusable", "The GPU, its driver or this build's kernels cannot be used, so the engine failed or fell back to the CPU.",
			"The GPU driver is too old for this build, so the model runs on the CPU."),
		cause(doc.IDBadOption, "bad option", "An option was refused or ignored, or does not suit the model.",
			"The model cannot be divided among this number of GPUs."),
		cause(doc.IDEnvironment, "environment", "A package, a library, a port, a disk or the network is not as the engine needs it.",
			"The Python module “flashinfer” is not installed."),
		cause(doc.IDDistributed, "distributed", "The ranks or the nodes could not work together.",
			"The GPUs' processes could not get shared memory."),
		crash,
		rule{
			id: doc.IDUnfinishedStart, section: failureRules, check: unfinishedStart, label: "Start not finished", symptom: true,
			manual: manual{
				sentence:   "The log ends during start-up, with no error.",
				example:    "The log ends while SGLang is capturing CUDA graphs.",
				blindSpots: "It cannot tell a hang from a log that was copied too early.",
			},
		},
	)
}
