package llamacpp

import (
	"bytes"
	"cmp"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// pairs is the values of a structured line, as JSON members or as key=value.
type pairs struct {
	m    *message
	text []byte
	json bool
}

// value returns what follows the first of some keys that is there.
func (p pairs) value(keys ...string) []byte {
	for _, key := range keys {
		for from := 0; ; {
			i := bytes.Index(p.text[from:], []byte(key))
			if i < 0 {
				break
			}
			start := from + i
			from = start + len(key)
			before, sign := byte(' '), "="
			if p.json {
				before, sign = '"', `":`
			}
			if start > 0 && p.text[start-1] == before && scan.HasPrefix(p.text[from:], sign) {
				return scan.SkipSpace(p.text[from+len(sign):])
			}
		}
	}
	return nil
}

func (p pairs) count(keys ...string) int {
	v := p.value(keys...)
	n, width := scan.Int(v)
	if width == 0 || width == len(v) && p.m.line.Unended {
		return unknown
	}
	return toCount(float64(n), true)
}

// words returns a quoted value, as far as the line has it.
func (p pairs) words(keys ...string) []byte {
	v, _ := bytes.CutPrefix(p.value(keys...), []byte(`"`))
	v, _, _ = bytes.Cut(v, []byte(`"`))
	return scan.SkipSpace(v)
}

// cutStructured takes apart the two forms that the server of 2024 and its forks print:
//
//	{"function":"update_slots","level":"INFO","msg":"slot released","slot_id":0,"timestamp":1729847601}
//	INFO [    update_slots] slot released | timestamp=1746441236 id_slot=0
func cutStructured(m *message) (p pairs, level level, body []byte) {
	b := m.text
	if scan.HasPrefix(b, `{"`) {
		p = pairs{m, b, true}
		if p.value("function") == nil || p.count("line") == unknown {
			return p, noLevel, nil
		}
		return p, levelNamed(p.words("level")), p.words("msg", "message")
	}
	open := bytes.Index(b[:min(len(b), len("WARNING ["))], []byte(" ["))
	if open < 0 {
		return p, noLevel, nil
	}
	_, rest, _ := bytes.Cut(b, []byte("]"))
	body, values, found := bytes.Cut(rest, []byte(" |"))
	p = pairs{m, values, false}
	if (!found || p.value("timestamp") == nil) && !dialect.Has(body, "eval time") {
		return p, noLevel, nil
	}
	return p, levelNamed(b[:open]), scan.SkipSpace(body)
}

func (s *source) structuredLine(m *message) bool {
	p, level, body := cutStructured(m)
	if level == noLevel {
		return false
	}
	m.level, m.function, m.body = level, nil, body
	m.stamp = cmp.Or(clock.OfUnix(float64(p.count("timestamp"))), m.stamp)
	r := s.runOf(m)
	r.stampsSome = true
	m.slot, m.task = min(p.count("id_slot", "slot_id"), maxSlots-1), p.count("id_task", "task_id")
	switch stage, rest, isTiming := cutStage(body); {
	case isTiming && (m.slot == unknown || m.task == unknown):
		s.bareTiming(m)
	case isTiming:
		r.taskTiming(m.slot, m.task, stage, rest)
		r.timed = r.slots[m.slot]
	case m.slot != unknown && m.task != unknown:
		r.structuredTaskLine(m, p)
	default:
		r.structuredServiceLine(m, p)
	}
	return true
}

func (r *run) structuredTaskLine(m *message, p pairs) {
	switch {
	case m.starts("slot is processing task"):
		r.launch(m.slot, m.task)
	case m.starts("kv cache rm"):
		r.task(m.slot, m.task).resumeAt(p.count("p0"))
	case m.starts("slot released"):
		r.setCount("n_ctx", &r.setup.KVTokens, p.count("n_ctx"))
		r.release(r.task(m.slot, m.task), m, p.count("n_past"), scan.HasPrefix(p.value("truncated"), "true"))
	case m.starts("slot context shift"):
		r.shift(r.task(m.slot, m.task), m, p.count("n_discard"))
	case m.starts("input truncated"):
		r.cutPrompt(r.task(m.slot, m.task), m, p.count("n_prompt_tokens"), p.count("n_ctx"))
	default:
		r.trouble(m, m.task)
	}
}

func (r *run) structuredServiceLine(m *message, p pairs) {
	switch {
	case m.starts("input truncated"): // Ollama's copy of the server names no task
		d := r.event(record.Warning, record.TopicTruncated, m.body, noTask)
		d.Set(record.LostTokens, figure(p.count("n_erase")))
		d.Set(record.Limit, figure(p.count("n_ctx")))
		r.s.Add(d)
	case m.starts("build info"):
		if r.started || r.built {
			r = r.restart(m)
		}
		r = r.joinHost(m)
		r.loadStart = r.now.seconds
		if n := p.count("build"); n != unknown {
			r.setBuild(record.Num(float64(n)).String())
		}
	case m.starts("system info"):
		r.setCount("n_threads", &r.setup.Threads, p.count("n_threads"))
		r.setCount("total_threads", &r.setup.Cores, p.count("total_threads"))
	case m.starts("initializing slots"):
		r.setCount("n_slots", &r.setup.Slots, p.count("n_slots"))
	case m.starts("new slot"):
		r.setCount("n_ctx_slot", &r.setup.Context, p.count("n_ctx_slot"))
	case m.starts("request"):
		r.access(m, dialect.Access{Client: p.words("remote_addr"), Method: p.words("method"), Path: p.words("path"), Status: p.count("status")}, missing)
	case m.starts("model loaded"):
		readReady(r, m, nil)
	case m.starts("task error"):
		m.body = p.words("error")
		r.fail(m, m.task)
	default:
		r.trouble(m, m.task)
	}
}
