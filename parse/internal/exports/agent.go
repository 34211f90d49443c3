package exports

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// mostOpen is how many replies may be open at once, as where subagents write to one file.
const mostOpen = 32

// agent reads a coding agent's transcript. Claude Code writes a line for each block of a reply, each
// with the reply's usage so far; Codex repeats a reply's count until the next.
type agent struct {
	sink  *format.Sink
	open  []reply
	model string  // Codex names it before each turn
	total float64 // the tokens of Codex's session at its last count
}

type reply struct {
	id    string
	draft *record.Draft
}

func (a *agent) Close() {
	for _, r := range a.open {
		a.sink.Add(r.draft)
	}
	a.open = nil
}

func (a *agent) Object(o *format.JSON) bool {
	kind := o.Get("type").Text()
	if kind == "" {
		return false
	}
	if message := o.Get("message"); message.Get("role") != nil && (o.Get("sessionId") != nil || o.Get("session_id") != nil) {
		if kind == "assistant" && message.Get("usage") != nil {
			a.claude(o, message)
		}
		return true
	}
	if payload := o.Get("payload"); payload != nil && o.Get("timestamp") != nil {
		return a.codex(o, kind, payload)
	}
	return false
}

func (a *agent) claude(o, message *format.JSON) {
	d := a.replyWith(message.Get("id").Text(), o.Line)
	d.Stamp(dialect.Stamp(o.Get("timestamp").Text()))
	if o.Get("isApiErrorMessage").Text() == "true" {
		d.Status = record.Failed
		return
	}
	usage := message.Get("usage")
	usage.EachScalar("usage.", d.Put)
	d.SetText(record.Model, message.Get("model").Text())
	d.Set(record.PromptTokens, dialect.Number(usage.Get("input_tokens"))+dialect.Number(usage.Get("cache_creation_input_tokens")))
	dialect.SetNumber(d, record.CachedTokens, usage.Get("cache_read_input_tokens"), nil)
	sofar, _ := d.Num(record.OutputTokens)
	d.Set(record.OutputTokens, max(sofar, dialect.Number(usage.Get("output_tokens"))))
}

func (a *agent) replyWith(id string, line int) *record.Draft {
	for _, r := range a.open {
		if r.id == id && id != "" {
			return r.draft
		}
	}
	if len(a.open) == mostOpen {
		a.sink.Add(a.open[0].draft)
		a.open = a.open[1:]
	}
	d := a.sink.Draft(agentName, record.Request, line)
	d.SetText(record.RequestID, id)
	a.open = append(a.open, reply{id, d})
	return d
}

func (a *agent) codex(o *format.JSON, kind string, payload *format.JSON) bool {
	switch kind {
	case "turn_context":
		a.model = payload.Get("model").Text()
	case "event_msg":
		info := payload.Get("info")
		usage, total := info.Get("last_token_usage"), dialect.Number(info.Get("total_token_usage").Get("total_tokens"))
		if usage == nil || total == a.total {
			break
		}
		a.total = total
		d := a.sink.Draft(agentName, record.Request, o.Line)
		d.Stamp(dialect.Stamp(o.Get("timestamp").Text()))
		usage.EachScalar("usage.", d.Put)
		d.SetText(record.Model, a.model)
		d.Set(record.PromptTokens, max(dialect.Number(usage.Get("input_tokens"))-dialect.Number(usage.Get("cached_input_tokens")), 0))
		d.Set(record.CachedTokens, dialect.Number(usage.Get("cached_input_tokens")))
		d.Set(record.OutputTokens, dialect.Number(usage.Get("output_tokens")))
		a.sink.Add(d)
	case "session_meta", "response_item", "compacted":
	default:
		return false
	}
	return true
}
