package llamacpp

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	apiFormat = "llama-api"

	maxStreams    = 256 // open at once
	maxSetups     = 1024
	maxReplyDepth = 4   // of a reply within a larger document
	maxFieldText  = 200 // a longer text is conversation, not a setting
)

// api reads the server's replies.
type api struct {
	sink    *format.Sink
	setups  map[[2]string]*record.Scope // by build and model
	streams []stream
}

// A stream is a reply that more chunks may follow. Each chunk's timings replace those before.
type stream struct {
	id    string
	draft *record.Draft
}

func newAPI(sink *format.Sink) format.Reader {
	return &api{sink: sink, setups: map[[2]string]*record.Scope{}}
}

// timingsOf returns a reply's timings, or o itself where only they were saved.
func timingsOf(o *format.JSON) *format.JSON {
	timings := cmp.Or(o.Get("timings"), o)
	if timings.Get("predicted_ms") == nil || timings.Get("predicted_n") == nil {
		return nil
	}
	return timings
}

// buildOf reads a fingerprint such as "b8916-ffdd983fb".
func buildOf(o *format.JSON) string {
	build, _, dashed := strings.Cut(o.Get("system_fingerprint").Text(), "-")
	if _, numbered := scan.Whole(strings.TrimPrefix(build, "b")); !dashed || !numbered || build[0] != 'b' {
		return ""
	}
	return build
}

func (a *api) Object(o *format.JSON) bool {
	var chunk, native, nested bool
	for i := range o.Items {
		switch item := &o.Items[i]; item.Key {
		case "timings", "predicted_ms":
			if timingsOf(o) != nil {
				a.reply(o, "", nil)
				return true
			}
		case "system_fingerprint":
			chunk = isChunk(o) && buildOf(o) != ""
		case "id_slot":
			native = isChunk(o) && o.Get("content") != nil
		case "error":
			if a.refusal(item) {
				return true
			}
		default:
			nested = nested || item.Shape != format.Scalar
		}
	}
	if chunk || native {
		a.reply(o, "", nil)
		return true
	}
	return nested && a.within(o, o, nil)
}

// within reads the whole replies that a larger document holds, and reports whether there were any.
func (a *api) within(top, o *format.JSON, path []string) bool {
	found := false
	for i := range o.Items {
		item := &o.Items[i]
		if item.Shape == format.Scalar || item.Shape == format.Array && (len(item.Items) == 0 || item.Items[0].Shape == format.Scalar) {
			continue
		}
		if item.Get("timings") != nil && timingsOf(item) != nil && (item.Get("choices") != nil || item.Get("content") != nil) {
			names := slices.DeleteFunc(append(slices.Clone(path), item.Key), func(name string) bool { return name == "" })
			a.reply(item, strings.Join(names, "."), top)
			found = true
		} else if len(path) < maxReplyDepth-1 && a.within(top, item, append(path, item.Key)) {
			found = true
		}
	}
	return found
}

func isChunk(o *format.JSON) bool {
	choices := o.Get("choices").List()
	return len(choices) > 0 && choices[0].Get("delta") != nil || strings.HasSuffix(o.Get("object").Text(), ".chunk") || o.Get("stop").Text() == "false" ||
		o.Get("object").Text() == "text_completion" && !isFinal(o)
}

// isFinal reports whether a chunk says that its reply is complete.
func isFinal(o *format.JSON) bool {
	choices := o.Get("choices").List()
	return o.Get("stop").Text() == "true" || o.Get("usage").Get("completion_tokens") != nil ||
		len(choices) > 0 && choices[0].Get("finish_reason").Text() != ""
}

// reply reads a whole reply or a chunk. top is the document around it, or nil.
func (a *api) reply(o *format.JSON, path string, top *format.JSON) {
	s := a.stream(o)
	// Only the usage follows a finished reply. More text is another's, whose id someone has blanked alike.
	if s.draft.Status == record.OK && s.draft.Has(record.OutputTokens) && len(o.Get("choices").List()) > 0 && o.Get("usage") == nil {
		a.end(s.id)
		s = a.stream(o)
	}
	if timings := timingsOf(o); timings != nil {
		status := s.draft.Status
		a.sink.Drop(s.draft)
		s.draft = a.begin(o)
		s.draft.Status = status
		s.draft.Put("path", record.Str(path))
		a.fill(s.draft, o, timings, top)
	}
	if isFinal(o) || !isChunk(o) {
		s.draft.Status = record.OK
	}
	if !isChunk(o) || s.id == "" && isFinal(o) {
		a.end(s.id)
	}
}

func (a *api) stream(o *format.JSON) *stream {
	id := o.Get("id").Text()
	if i := slices.IndexFunc(a.streams, func(s stream) bool { return s.id == id }); i >= 0 {
		return &a.streams[i]
	}
	if len(a.streams) == maxStreams {
		a.end(a.streams[0].id)
	}
	a.streams = append(a.streams, stream{id: id, draft: a.begin(o)})
	return &a.streams[len(a.streams)-1]
}

func (a *api) begin(o *format.JSON) *record.Draft {
	d := a.sink.Draft(apiFormat, record.Request, o.Line)
	d.Status, d.Scope = record.Unfinished, a.setup(o)
	d.SetText(record.RequestID, o.Get("id").Text())
	d.Stamp(clock.OfUnix(dialect.Number(o.Get("created"))))
	return d
}

func (a *api) end(id string) {
	i := slices.IndexFunc(a.streams, func(s stream) bool { return s.id == id })
	a.sink.Add(a.streams[i].draft)
	a.streams = slices.Delete(a.streams, i, i+1)
}

func (a *api) setup(o *format.JSON) *record.Scope {
	build, model := buildOf(o), dialect.ModelName(o.Get("model").Text())
	scope := a.setups[[2]string{build, model}]
	if scope == nil {
		if len(a.setups) == maxSetups {
			clear(a.setups)
		}
		scope = a.sink.NewSetup(record.EngineLlamaCpp, o.Line)
		setup := scope.Setup()
		setup.Build, setup.Model, setup.Quant = build, model, quantInName(model)
		scope.Set(record.Model, record.Str(model))
		a.setups[[2]string{build, model}] = scope
	}
	return scope
}

var timingFields = []struct {
	key   string
	field record.Field
	unit  *scan.Unit
}{
	{"cache_n", record.CachedTokens, nil},
	{"prompt_n", record.PromptTokens, nil},
	{"prompt_ms", record.PrefillS, scan.Milliseconds},
	{"prompt_per_second", record.PrefillTPS, nil},
	{"predicted_n", record.OutputTokens, nil},
	{"predicted_ms", record.DecodeS, scan.Milliseconds},
	{"predicted_per_second", record.DecodeTPS, nil},
	{"draft_n", record.DraftTokens, nil},
	{"draft_n_accepted", record.DraftAccepted, nil},
}

func (a *api) fill(d *record.Draft, o, timings, top *format.JSON) {
	d.Line = timings.Line
	for _, f := range timingFields {
		if v, ok := timings.Get(f.key).Num(); ok && v >= 0 {
			d.Set(f.field, f.unit.Convert(v))
		}
	}
	// Before cache_n, only the size of the whole prompt tells what was reused.
	whole, hasWhole := cmp.Or(o.Get("usage").Get("prompt_tokens"), o.Get("tokens_evaluated")).Num()
	if computed, ok := d.Num(record.PromptTokens); ok && hasWhole && whole >= computed && !d.Has(record.CachedTokens) {
		d.Set(record.CachedTokens, whole-computed)
	}
	put := func(name string, v record.Value) {
		if name != "content" && name != "prompt" && (v.Type() != record.Text || len(v.String()) <= maxFieldText) {
			d.Put(name, v)
		}
	}
	if top != nil {
		for i := range top.Items {
			put(top.Items[i].Key, top.Items[i].Value)
		}
	}
	o.EachScalar("", put)
	if o.Get("truncated").Text() == "true" {
		a.sink.Add(dialect.Remark(a.sink, apiFormat, o.Get("truncated").Line, d.Scope, record.Warning, record.TopicTruncated, "The reply is marked as truncated."))
	}
}

// refusal reads the error for a prompt that does not fit.
func (a *api) refusal(e *format.JSON) bool {
	if e.Get("type").Text() != "exceed_context_size_error" {
		return false
	}
	scope := a.setup(e)
	d := dialect.Remark(a.sink, apiFormat, e.Line, scope, record.Error, record.TopicContextOverflow, e.Get("message").Text())
	dialect.SetNumber(d, record.Needed, e.Get("n_prompt_tokens"), nil)
	dialect.SetNumber(d, record.Limit, e.Get("n_ctx"), nil)
	a.sink.Add(d)
	d = a.sink.Draft(apiFormat, record.Request, e.Line)
	d.Scope, d.Status = scope, record.Failed
	a.sink.Add(d)
	return true
}

func (a *api) Close() {
	for _, s := range a.streams {
		a.sink.Add(s.draft)
	}
}
