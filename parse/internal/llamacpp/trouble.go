package llamacpp

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// troubles remembers what was last reported, since one fault is told in several lines.
type troubles struct {
	kvFullLine int
	crashed    bool
}

// A notice is a beginning of a message that needs no figures.
type notice struct{ phrase, level, topic string }

var notices = []notice{
	{"erasing old context checkpoint", record.Info, record.TopicCacheEvicted},
	{"- cache size limit reached", record.Info, record.TopicCacheEvicted},
	{"- cache token limit", record.Info, record.TopicCacheEvicted},
	{"- making room for prompt cache entry", record.Info, record.TopicCacheEvicted},
	{"- prompt state size", record.Warning, record.TopicCacheEvicted},
	{"failed to allocate memory for prompt cache", record.Error, record.TopicCacheEvicted},
	{"- cache size limit reduced", record.Info, ""},
	{"restored context checkpoint", record.Info, ""},
	{"Common part does not match", record.Info, ""},
	{"no slot is available", record.Info, record.TopicOverloaded},
	{"requested slot is unavailable", record.Info, record.TopicOverloaded},
	{"slot unavailable", record.Warning, record.TopicOverloaded},
	{"failed to fit params", record.Warning, ""},
	{"failed to mlock", record.Warning, ""},
	{"tensor overrides to CPU", record.Info, ""},
	{"the slot context", record.Warning, ""},
	{"stopping wait for next result", record.Warning, ""},
	{"got exception", record.Warning, ""},
	{"failed to load model", record.Error, ""},
	{"error: failed to", record.Error, ""},
	{"error loading model", record.Error, ""},
	{"exiting due to", record.Error, ""},
}

// trouble adds an event if the line reports a fault or has the level of one. id is the task that the line names.
func (r *run) trouble(m *message, id int) {
	if r.requestTrouble(m, id) || r.kvTrouble(m) {
		return
	}
	for _, s := range notices {
		if m.starts(s.phrase) {
			r.s.Add(r.event(s.level, s.topic, m.body, id))
			return
		}
	}
	if m.level == debugLevel || r.processTrouble(m) || len(bytes.Trim(m.body, "-=* ")) == 0 {
		return
	}
	message := m.text
	if m.speaker != plain || m.function == nil {
		message = m.body
	}
	switch m.level {
	case warningLevel:
		r.s.Add(r.event(record.Warning, "", message, id))
	case errorLevel:
		r.s.Add(r.event(record.Error, "", message, id))
	}
}

func (r *run) requestTrouble(m *message, id int) bool {
	switch {
	case m.starts("prompt cache update took"):
		rest, _ := scan.After(m.body, "took")
		seconds, _, _ := cutSeconds(rest)
		d := r.event(record.Info, record.TopicCacheUpdate, m.body, noTask)
		d.Set(record.TotalS, seconds)
		r.s.Add(d)
	case m.starts("cancel task"):
		r.cancel(m, m.count("id_task ="))
	case m.starts("task id =") && dialect.Has(m.body, "error:"):
		id = m.count("task id =")
		m.body, _ = scan.After(m.body, "error:")
		r.fail(m, id)
	case id == noTask || m.slot == unknown:
		return false
	case m.starts("slot context shift"):
		r.shift(r.task(m.slot, id), m, m.count("n_discard ="))
	case m.starts("input truncated"):
		r.cutPrompt(r.task(m.slot, id), m, m.count("n_prompt_tokens =", "task.n_tokens ="), m.count("n_ctx ="))
	case m.starts("forcing full prompt re-processing"):
		t := r.task(m.slot, id)
		t.reused, t.reuseTold = 0, true
		d := r.event(record.Warning, record.TopicCacheMiss, m.body, id)
		d.Set(record.LostTokens, figure(t.matched))
		r.s.Add(d)
	case m.starts("erased invalidated context checkpoint"):
		if t := r.taskInProgress(m.slot, id); !t.rollback {
			t.rollback = true
			r.s.Add(r.event(record.Info, "", m.body, id))
		}
	default:
		return false
	}
	return true
}

// cancel reads the line that the server also prints after a request has failed or completed.
func (r *run) cancel(m *message, id int) {
	t := r.withID(id)
	if id == unknown || r.hasEnded(id) || t != nil && t.timings.any() {
		return
	}
	r.markEnded(id)
	if t != nil {
		t.status, t.last = record.Cancelled, r.now
		t.cite(r.now.line)
	}
	r.s.Add(r.event(record.Warning, record.TopicCancelled, m.body, id))
}

// fail reads the error that a request was answered with.
func (r *run) fail(m *message, id int) {
	r.markEnded(id)
	whole := unknown
	if t := r.withID(id); t != nil {
		t.status, whole = record.Failed, t.whole
		t.cite(r.now.line)
	}
	d := r.event(record.Error, "", m.body, id)
	switch {
	case dialect.HasAny(m.body, "exceeds the available context size", "larger than the max context size"):
		d.SetText(record.Topic, record.TopicContextOverflow)
		d.Set(record.Needed, figure(whole))
		d.Set(record.Needed, figure(m.count("request (", "input (")))
		d.Set(record.Limit, dialect.Positive(r.setup.Context))
		d.Set(record.Limit, figure(m.count("context size (")))
	case dialect.Has(m.body, "context shift is disabled"): // the reply reached the end of the context
		d.SetText(record.Topic, record.TopicTruncated)
		d.Set(record.Limit, dialect.Positive(r.setup.Context))
	case dialect.Has(m.body, "too large to process"): // for the batch, which a larger context would not help
		d.Set(record.Needed, figure(m.count("input (")))
		d.Set(record.Limit, figure(m.count("batch size:")))
	case dialect.Has(m.body, "Context size has been exceeded") && !r.echoesKVFull():
		d.SetText(record.Topic, record.TopicKVFull)
	}
	r.s.Add(d)
}

func (r *run) shift(t *task, m *message, dropped int) {
	t.shifted = true
	d := r.event(record.Warning, record.TopicContextShift, m.body, t.id)
	d.Set(record.LostTokens, figure(dropped))
	d.Set(record.Limit, dialect.Positive(r.setup.Context))
	r.s.Add(d)
}

func (r *run) cutPrompt(t *task, m *message, kept, limit int) {
	d := r.event(record.Warning, record.TopicTruncated, m.body, t.id)
	if kept != unknown && t.whole > kept {
		d.Set(record.LostTokens, float64(t.whole-kept))
		d.Set(record.Needed, float64(t.whole))
	}
	d.Set(record.Limit, figure(limit))
	r.s.Add(d)
	t.whole, t.cutTold = kept, true
}

var kvFullPhrases = []string{
	"failed to find a memory slot", "failed to find free space in the KV cache", "failed to find KV cache slot", "purging slot",
	"failed to decode the batch", "Context size has been exceeded",
}

// kvTrouble makes one event of a batch that found no room, however often it is retried.
func (r *run) kvTrouble(m *message) bool {
	if !scan.HasAnyPrefix(m.body, kvFullPhrases...) {
		return false
	}
	gaveUp := m.starts("failed to decode") || m.starts("Context size")
	level, topic := record.Warning, record.TopicKVFull
	if gaveUp {
		level = record.Error
	}
	if r.echoesKVFull() {
		topic = ""
	}
	if topic != "" || gaveUp {
		r.s.Add(r.event(level, topic, m.body, noTask))
	}
	return true
}

// echoesKVFull notes a line about a full cache, and reports whether it continues the last.
func (r *run) echoesKVFull() bool {
	const gap = 4
	echo := r.kvFullLine > 0 && r.now.line-r.kvFullLine <= gap
	r.kvFullLine = r.now.line
	return echo
}
