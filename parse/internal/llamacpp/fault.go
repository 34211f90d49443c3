package llamacpp

import (
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

var deaths = []string{"terminate called", "Segmentation fault", "Aborted (core dumped)", "Illegal instruction", "Bus error"}

// processTrouble reads what is said of the process as a whole. An abort fails its open requests; package failure finds the cause.
func (r *run) processTrouble(m *message) bool {
	b := m.text
	switch {
	case dialect.Has(b, "pinned memory"): // it falls back to ordinary memory
		r.s.Add(r.event(record.Warning, "", b, noTask))
	case isAbort(b), scan.HasAnyPrefix(b, deaths...):
		if !r.crashed {
			r.s.Add(r.event(record.Error, "", b, noTask))
		}
		r.crashed, r.started = true, true
	case m.starts("context size reduced from"):
		d := r.event(record.Warning, record.TopicContextReduced, m.body, noTask)
		d.Set(record.Needed, figure(m.count("from")))
		d.Set(record.Limit, figure(m.count("to ")))
		r.s.Add(d)
	case dialect.Has(b, "not supported, set to disabled"):
		if dialect.Has(b, "Flash Attention") && r.describesMain() {
			r.setup.FlashAttention = "off"
		}
		r.s.Add(r.event(record.Warning, record.TopicSlowPath, m.body, noTask))
	case dialect.Has(b, "buffer type overrid"):
		if r.setup.OverrideLine == 0 {
			r.setup.OverrideLine = r.now.line
			r.s.Add(r.event(record.Info, "", b, noTask))
		}
	case dialect.Has(b, "kernel compiled for") && dialect.Has(b, "(slow)"):
		r.s.Add(r.event(record.Warning, record.TopicSlowPath, m.body, noTask))
	case m.starts("n_ctx_") && dialect.Has(b, ") > n_ctx_train"):
		r.s.Add(r.event(record.Warning, "", m.body, noTask))
	default:
		return false
	}
	return true
}
