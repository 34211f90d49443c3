package loadtest

import (
	"cmp"
	"slices"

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
	phase := measuredPhase(config.Get("phases"))
	if rate := phase.Get("rate"); rate != nil {
		setting(scope, "request_rate", rate.Value)
	}
	load := cmp.Or(phase, config.Get("loadgen"), config.Get("perf_analyzer").Get("stimulus"), config)
	for _, name := range [...]string{"concurrency", "request_rate"} {
		if v := load.Get(name); v != nil {
			setting(scope, name, v.Value)
		}
	}
	models := cmp.Or(config.Get("endpoint").Get("model_names"), config.Get("model_names"), config.Get("model"),
		config.Get("models").Get("items"), config.Get("models"))
	model := cmp.Or(item(models, 0), models)
	setting(scope, "model", record.Str(cmp.Or(model.Get("name"), model).Text()))
}

// measuredPhase returns the phase that the results are of, which is the last that is no warm-up; or nil.
// The phases are a list, a single one, or an object with one under each name.
func measuredPhase(phases *format.JSON) *format.JSON {
	if phases == nil || phases.Get("type") != nil {
		return phases
	}
	for i := len(phases.Items) - 1; i >= 0; i-- {
		phase := &phases.Items[i]
		isWarmup := slices.Contains([]string{phase.Key, phase.Get("name").Text(), phase.Get("kind").Text()}, "warmup")
		if !isWarmup && phase.Get("exclude_from_results").Text() != "true" {
			return phase
		}
	}
	return nil
}
