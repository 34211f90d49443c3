package vocab

import (
	"slices"
	"strconv"

	"tokscope/internal/model/record"
)

// A gpuReading is one cell of a row that has a column for each GPU, such as gpu1_power_w.
type gpuReading struct {
	gpu   int // from 1
	field record.Field
	value float64
}

// applyGPUs takes the readings of numbered GPUs. A sensor's row becomes a sample for each GPU; any
// other row gets their total, or for a temperature or the like the highest. A column that covers
// all the GPUs wins.
func (in *Interpreter) applyGPUs() {
	for i := range in.values {
		v := &in.values[i]
		s := v.sense
		if s.gpu == 0 || s.use != hardware || v.number < 0 {
			continue
		}
		f := s.field.With(s.stat)
		if slices.ContainsFunc(in.chosen, func(c choice) bool { return c.field == f }) {
			s.outranked = true
			continue
		}
		s.applied, s.appliedAs = true, f
		in.gpus = append(in.gpus, gpuReading{s.gpu, f, s.unitFor(v.number).Convert(v.number)})
	}
	if in.draft.Kind == record.Sample {
		return
	}
	for _, g := range in.gpus {
		in.draft.Unset(g.field)
	}
	for _, g := range in.gpus {
		sofar, _ := in.draft.Num(g.field)
		switch g.field.Base() {
		case record.PowerW, record.EnergyJ, record.MemoryBytes:
			in.draft.Set(g.field, sofar+g.value)
		default:
			in.draft.Set(g.field, max(sofar, g.value))
		}
	}
	in.gpus = in.gpus[:0]
}

// storeEachGPU adds a sample for each GPU of a row. The first also has the row's other values.
func (in *Interpreter) storeEachGPU(d *record.Draft, gpus []gpuReading) {
	slices.SortStableFunc(gpus, func(a, b gpuReading) int { return a.gpu - b.gpu })
	samples := []*record.Draft{d}
	for i, g := range gpus {
		if i > 0 && g.gpu != gpus[i-1].gpu {
			next := in.sink.Draft(in.format, record.Sample, d.Line)
			next.Scope = d.Scope
			next.Stamp(in.lastStamp)
			if at, ok := d.Num(record.TimeS); ok {
				next.Set(record.TimeS, at)
			}
			samples = append(samples, next)
		}
		sample := samples[len(samples)-1]
		sample.SetText(record.Series, "GPU "+strconv.Itoa(g.gpu-1))
		sample.Set(g.field, g.value)
	}
	for _, sample := range samples {
		in.sink.Add(sample)
	}
}
