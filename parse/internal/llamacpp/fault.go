package llamacpp

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

var outOfMemoryPhrases = []string{"out of memory", "OutOfDeviceMemory", "OutOfHostMemory", "OutOfMemory", "failed to allocate", "unable to allocate", "Device memory allocation of size"}

var deaths = []string{"terminate called", "Segmentation fault", "Aborted (core dumped)", "Illegal instruction", "Bus error"}

// processTrouble reads the faults of memory, of devices and of the process itself.
func (r *run) processTrouble(m *message) bool {
	b := m.text
	switch {
	case has(b, "pinned memory"): // it falls back to ordinary memory
		r.s.Add(r.event(record.Warning, "", b, noTask))
	case (has(b, "alloc") || has(b, "emory")) && slices.ContainsFunc(outOfMemoryPhrases, func(p string) bool { return has(b, p) }):
		r.outOfMemory(m)
	case isAbort(b), beginsWithAny(b, deaths):
		if !r.crashed {
			r.s.Add(r.event(record.Error, record.TopicCrash, b, noTask))
		}
		r.crashed, r.started = true, true
	case m.starts("no usable GPU"), m.starts("not compiled with GPU"), m.starts("failed to initialize CUDA"), m.starts("failed to initialize ROCm"), m.starts("No devices found"):
		if !r.noGPU {
			r.s.Add(r.event(record.Warning, record.TopicNoGPU, m.body, noTask))
		}
		r.noGPU = true
	case m.starts("context size reduced from"):
		d := r.event(record.Warning, record.TopicContextReduced, m.body, noTask)
		d.Set(record.Needed, figure(m.count("from")))
		d.Set(record.Limit, figure(m.count("to ")))
		r.s.Add(d)
	case has(b, "not supported, set to disabled"):
		if has(b, "Flash Attention") && r.describesMain() {
			r.setup.FlashAttention = "off"
		}
		r.s.Add(r.event(record.Warning, record.TopicSlowPath, m.body, noTask))
	case has(b, "buffer type overrid"):
		if r.setup.OverrideLine == 0 {
			r.setup.OverrideLine = r.now.line
			r.s.Add(r.event(record.Info, "", b, noTask))
		}
	case has(b, "kernel compiled for") && has(b, "(slow)"):
		r.s.Add(r.event(record.Warning, record.TopicSlowPath, m.body, noTask))
	case m.starts("n_ctx_") && has(b, ") > n_ctx_train"):
		r.s.Add(r.event(record.Warning, "", m.body, noTask))
	default:
		return false
	}
	return true
}

func (r *run) outOfMemory(m *message) {
	echo := r.outOfMemoryLine > 0 && r.now.line-r.outOfMemoryLine <= echoLines
	if r.outOfMemoryLine = r.now.line; echo {
		return
	}
	id := noTask
	if len(r.busy) == 1 {
		id = r.busy[0].id
	}
	d := r.event(record.Error, record.TopicOutOfMemory, m.text, id)
	if size, ok := m.after("allocating", "size ="); ok && has(m.body, "MiB") {
		d.Set(record.Needed, size*scan.MiB)
	} else {
		d.Set(record.Needed, figure(m.count("of size")))
	}
	r.s.Add(d)
}
