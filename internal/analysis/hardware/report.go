package hardware

import (
	"cmp"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// Main returns the assessment that speaks for the log: of a server, the setup with the most requests, and the later of equals;
// of a benchmark, its first model's fastest setting.
func (r Report) Main() (Assessment, bool) {
	if len(r.Assessments) == 0 {
		return Assessment{}, false
	}
	main := r.Assessments[0]
	if main.planned {
		return r.Best()[0], true
	}
	for _, a := range r.Assessments {
		if a.runs.Len() >= main.runs.Len() {
			main = a
		}
	}
	return main, true
}

// Best returns, for each model on each device, its fastest setting with one stream. A sweep tries poor settings on purpose.
func (r Report) Best() []Assessment {
	var best []Assessment
	place := map[[2]string]int{}
	for _, a := range r.Assessments {
		key := [2]string{a.model.name, a.deviceName()}
		i, seen := place[key]
		switch {
		case !seen:
			place[key] = len(best)
			best = append(best, a)
		case !a.shared && (best[i].shared || a.Measured > best[i].Measured):
			best[i] = a
		}
	}
	return best
}

// AppendJSONL appends a JSON object and a newline for each assessment.
func (r Report) AppendJSONL(b []byte) []byte {
	positive := func(x float64) record.Value {
		if x <= 0 {
			return record.Value{}
		}
		return record.Num(x)
	}
	text := func(s string) record.Value {
		if s == "" {
			return record.Value{}
		}
		return record.Str(s)
	}
	for _, a := range r.Assessments {
		memory := r.inputs.tried(a.memory)
		if memory.weights == 0 || memory.guessed {
			memory = fit{free: memory.free}
		}
		b = dataset.AppendKeyed(b, nil, nil, []dataset.Member{
			{Name: "source", Value: text(a.At.Source)},
			{Name: "line", Value: positive(float64(a.At.Line))},
			{Name: "device", Value: text(cmp.Or(a.deviceName(), a.unknownGPU))},
			{Name: "model", Value: text(a.model.name)},
			{Name: "context_tokens", Value: record.Num(a.Depth)},
			{Name: "decode_tps", Value: record.Num(a.Measured)},
			{Name: "ceiling_tps", Value: positive(a.Ceiling)},
			{Name: "expected_tps", Value: positive(a.Expected)},
			{Name: "low_tps", Value: positive(a.Low)},
			{Name: "high_tps", Value: positive(a.High)},
			{Name: "needed_bytes", Value: positive(memory.needed())},
			{Name: "free_bytes", Value: positive(memory.free)},
			{Name: "verdict", Value: text(string(a.Verdict))},
		})
	}
	return b
}

// tried returns a fit with the context and the KV cache type that the user wants to try.
func (in inputs) tried(f fit) fit {
	size := f.elementBytes
	if in.kvType != "" {
		size = elementBytes(in.kvType, in.kvType)
	}
	return f.with(cmp.Or(in.context, f.context), size)
}
