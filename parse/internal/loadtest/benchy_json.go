package loadtest

import (
	"cmp"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// Object reads a saved result.
func (b *benchy) Object(o *format.JSON) bool {
	tests := o.Get("benchmarks")
	if first := item(tests, 0); first.Get("prompt_size") == nil || first.Get("response_size") == nil {
		return false
	}
	file := b.sink.NewScope(nil)
	for i := range o.Items {
		file.Put(o.Items[i].Key, o.Items[i].Value)
	}
	file.Set(record.Model, record.Str(dialect.ModelName(o.Get("model").Text())))
	b.doubted = false
	for i := range tests.List() {
		b.test(item(tests, i), file)
	}
	return true
}

// A benchyMetric is {mean, std, values} for one of our fields.
type benchyMetric struct {
	node  *format.JSON
	field record.Field
	unit  *scan.Unit
}

func (b *benchy) test(test *format.JSON, file *record.Scope) {
	scope := b.testScope(test, file)
	prefill, decode := test.Get("pp_req_throughput"), test.Get("tg_req_throughput")
	if dialect.Number(test.Get("concurrency")) <= 1 {
		prefill, decode = cmp.Or(prefill, test.Get("pp_throughput")), cmp.Or(decode, test.Get("tg_throughput"))
	}
	perRequest := []benchyMetric{
		{decode, record.DecodeTPS, nil}, {prefill, record.PrefillTPS, nil},
		{test.Get("est_ppt"), record.PrefillS, scan.Milliseconds}, {test.Get("e2e_ttft"), record.TTFTS, scan.Milliseconds},
	}
	overAll := []benchyMetric{{test.Get("pp_throughput"), record.InputThroughput, nil}, {test.Get("tg_throughput"), record.OutputThroughput, nil}}

	d := b.sink.Draft(benchyName, record.Summary, test.Line)
	d.Scope = scope
	for i := range test.Items {
		test.Items[i].EachScalar(test.Items[i].Key+".", d.Put)
	}
	for _, m := range append(overAll, perRequest...) {
		dialect.SetNumber(d, m.field, m.node.Get("mean"), m.unit)
		dialect.SetNumber(d, m.field.With(record.SD), m.node.Get("std"), m.unit)
	}
	if runs := b.requests(scope, perRequest); runs > 0 {
		d.Set(record.Runs, float64(runs))
		b.sections.add(scope)
	}
	b.add(d, scan.Milliseconds.Convert(dialect.Number(test.Get("ttfr").Get("mean"))))
}

func (b *benchy) testScope(test *format.JSON, file *record.Scope) *record.Scope {
	scope := b.sink.NewScope(file)
	for i := range test.Items {
		setting(scope, test.Items[i].Key, numeric(&test.Items[i]))
	}
	size := func(f record.Field, key string) {
		if v, ok := test.Get(key).Num(); ok {
			scope.Set(f, record.Num(v))
		}
	}
	size(record.OutputTokens, "response_size")
	if test.Get("is_context_prefill_phase").Text() == "true" {
		size(record.PromptTokens, "context_size")
		scope.Set(record.ContextTokens, record.Num(0))
	} else {
		size(record.PromptTokens, "prompt_size")
		size(record.ContextTokens, "context_size")
	}
	return scope
}

// requests adds a request for each listed value, and returns how many. A list that lacks some
// request cannot be lined up with the others, and is left to the summary.
func (b *benchy) requests(scope *record.Scope, metrics []benchyMetric) int {
	var longest []format.JSON
	for _, m := range metrics {
		if values := m.node.Get("values").List(); len(values) > len(longest) {
			longest = values
		}
	}
	for i := range longest {
		d := b.sink.Draft(benchyName, record.Request, longest[i].Line)
		d.Scope = scope
		for _, m := range metrics {
			if values := m.node.Get("values").List(); len(values) == len(longest) {
				dialect.SetNumber(d, m.field, &values[i], m.unit)
				d.Put(m.node.Key, values[i].Value)
			}
		}
		b.sink.Add(d)
	}
	return len(longest)
}
