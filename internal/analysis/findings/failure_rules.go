package findings

import (
	"fmt"

	"tokscope/internal/model/doc"
)

func init() {
	cause := func(id doc.FindingID, mark, sentence, example string) rule {
		return rule{id: id, section: failureRules, mark: mark, manual: manual{sentence: sentence, example: example}}
	}
	crash := cause(doc.IDCrash, "crash", "An error of no other kind ended the work. See [failures.md](failures.md).", "vLLM crashed with “IndexError”.")
	crash.check = failureFindings
	crash.manual.thresholds = []string{
		fmt.Sprintf("Errors are one failure if at most %d lines of work part them. The first with a known meaning leads.", lateWork),
		fmt.Sprintf("With no engine in the log, it needs under %d other entries, and under %d lines before the error and %d after.", fewEntries, pasteHead, pasteTail),
	}
	register(
		cause(doc.IDOutOfMemory, "out of memory", "An allocation failed. A note if the engine recovered.", "llama.cpp ran out of GPU memory."),
		cause(doc.IDKVTooSmall, "KV cache too small", "Too little memory is left for the context.", "The KV cache cannot hold one request."),
		cause(doc.IDUnsupportedModel, "unsupported model", "This build cannot run the model.", "This build of llama.cpp does not know the architecture “heron”."),
		cause(doc.IDBadModelFile, "bad model file", "The model's files are missing or unreadable.", "The model file is cut short or damaged."),
		cause(doc.IDGPUUnusable, "GPU unusable", "The engine failed on the GPU, or fell back to the CPU.", "The GPU driver is too old for this build."),
		cause(doc.IDBadOption, "bad option", "An option was refused or ignored.", "The model cannot be divided among this number of GPUs."),
		cause(doc.IDEnvironment, "environment", "A package, a port, a disk or the network is at fault.", "The Python module “flashinfer” is not installed."),
		cause(doc.IDDistributed, "distributed", "Several GPUs or machines could not work together.", "The GPUs' processes could not get shared memory."),
		crash,
		rule{
			id: doc.IDUnfinishedStart, section: failureRules, check: unfinishedStart, label: "Start not finished", symptom: true,
			manual: manual{
				sentence: "The log ends during start-up, with no error. It may have been copied too early.",
				example:  "The log ends while SGLang is capturing CUDA graphs.",
			},
		},
	)
}
