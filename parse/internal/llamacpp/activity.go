package llamacpp

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const activityFormat = "llama-swap"

// activity reads llama-swap's list of the requests that it has passed on.
type activity struct {
	sink *format.Sink
}

func newActivity(sink *format.Sink) format.Reader { return &activity{sink} }

func (*activity) Close() {}

// activityFigures are -1 where the server behind llama-swap did not report them.
var activityFigures = []struct {
	key   string
	field record.Field
}{
	{"input_tokens", record.PromptTokens},
	{"cache_tokens", record.CachedTokens},
	{"output_tokens", record.OutputTokens},
	{"prompt_per_second", record.PrefillTPS},
	{"tokens_per_second", record.DecodeTPS},
	{"draft_tokens", record.DraftTokens},
	{"draft_acc_tokens", record.DraftAccepted},
}

// Object reads an entry, or a page of them, which has the newest first.
func (a *activity) Object(o *format.JSON) bool {
	page := o.Get("data").List()
	if len(page) == 0 {
		return a.entry(o)
	}
	if figuresOf(&page[0]) == nil {
		return false
	}
	for i := range slices.Backward(page) {
		position := dialect.GoBackTo(a.sink, page[i].EndLine)
		a.sink.From = page[i].Line
		a.entry(&page[i])
		position.Restore()
	}
	return true
}

// figuresOf returns the object that holds an entry's figures, or nil if o is no entry.
// Older versions have them beside the model, and newer ones under "tokens".
func figuresOf(o *format.JSON) *format.JSON {
	if o.Get("duration_ms") == nil || o.Get("timestamp") == nil {
		return nil
	}
	figures := cmp.Or(o.Get("tokens"), o)
	if figures.Get("prompt_per_second") == nil || figures.Get("tokens_per_second") == nil || figures.Get("input_tokens") == nil {
		return nil
	}
	return figures
}

func (a *activity) entry(o *format.JSON) bool {
	figures := figuresOf(o)
	if figures == nil {
		return false
	}
	access := dialect.Access{Path: []byte(o.Get("req_path").Text()), Client: []byte(strings.TrimPrefix(o.Get("src").Text(), "ip:"))}
	d := a.sink.Draft(activityFormat, record.Request, o.Line)
	if access.Embeds() {
		d.Kind = record.Other
	}
	d.Stamp(dialect.Stamp(o.Get("timestamp").Text()))
	d.SetText(record.Model, o.Get("model").Text())
	d.SetText(record.RequestID, o.Get("id").Text())
	o.EachScalar("", func(name string, v record.Value) {
		if v != record.Num(-1) {
			d.Put(name, v)
		}
	})
	if status, ok := o.Get("resp_status_code").Num(); ok {
		access.Status = int(status)
		access.Fill(d)
	}
	dialect.SetNumber(d, record.TotalS, o.Get("duration_ms"), scan.Milliseconds)
	dialect.SetStart(d)
	if d.Status == record.OK && d.Kind == record.Request {
		fillActivity(d, figures)
	}
	a.sink.Add(d)
	return true
}

func fillActivity(d *record.Draft, figures *format.JSON) {
	for _, f := range activityFigures {
		if v, ok := figures.Get(f.key).Num(); ok && v >= 0 {
			d.Set(f.field, v)
		}
	}
	// llama-server's count of input leaves out what was cached. Another server's includes it, and
	// that server shows by its lack of speeds, or by more prefill than the request had time for.
	input, _ := d.Num(record.PromptTokens)
	cached, _ := d.Num(record.CachedTokens)
	rate, hasRate := d.Num(record.PrefillTPS)
	total, _ := d.Num(record.TotalS)
	if cached > 0 && input >= cached && (!hasRate || input/rate > math.Ceil(total)) {
		d.Set(record.PromptTokens, input-cached)
	}
}
