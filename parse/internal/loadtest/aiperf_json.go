package loadtest

import (
	"cmp"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// Object reads the exported JSON, whose metrics early versions keep under "records".
func (a *aiperf) Object(o *format.JSON) bool {
	metrics := cmp.Or(o.Get("records"), o)
	if latency := metrics.Get("request_latency"); latency.Get("unit") == nil || latency.Get("avg") == nil {
		return false
	}
	a.begin(o.Line)
	r := a.open
	for i := range metrics.Items {
		m := &metrics.Items[i]
		if m.Get("unit") == nil {
			continue
		}
		for j := range m.Items {
			if v, ok := m.Items[j].Num(); ok {
				r.draft.Put(m.Key+"."+m.Items[j].Key, record.Num(v))
				r.metric(m.Key, m.Get("unit").Text(), m.Items[j].Key, v)
			}
		}
	}
	r.draft.Stamp(dialect.Stamp(o.Get("end_time").Text()))
	aiperfSettings(r.draft.Scope, o.Get("input_config"))
	a.flush()
	return true
}

func aiperfSettings(scope *record.Scope, config *format.JSON) {
	load := cmp.Or(config.Get("loadgen"), config.Get("perf_analyzer").Get("stimulus"), config)
	for _, name := range [...]string{"concurrency", "request_rate"} {
		if v := load.Get(name); v != nil {
			setting(scope, name, v.Value)
		}
	}
	models := cmp.Or(config.Get("endpoint").Get("model_names"), config.Get("model_names"), config.Get("model"))
	setting(scope, "model", record.Str(cmp.Or(item(models, 0), models).Text()))
}
