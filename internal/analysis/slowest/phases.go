package slowest

import "tokscope/internal/model/record"

// phases are the seconds that a request spent at each thing.
type phases struct {
	queue, load, prefill, decode float64
	other                        float64 // what the log does not account for
}

func phasesOf(r record.Row) phases {
	p := phases{queue: r.Or(record.QueueS, 0), load: r.Or(record.LoadS, 0), prefill: r.Or(record.PrefillS, 0), decode: r.Or(record.DecodeS, 0)}
	if first, ok := r.Num(record.TTFTS); ok && !r.Has(record.PrefillS) {
		p.prefill = max(first-p.queue-p.load, 0)
	}
	if rest := r.Or(record.TotalS, 0) - p.total(); rest > roundingShare*p.total() {
		p.other = rest
	}
	// A server in front of the engine times the wait for a slot, which the engine's own lines leave out.
	if p.other > 0 && r.Has(record.HTTPStatus) && r.Has(record.PrefillS) && r.Has(record.DecodeS) && !r.Has(record.QueueS) {
		p.queue, p.other = p.other, 0
	}
	return p
}

func (p phases) total() float64 { return p.queue + p.load + p.prefill + p.decode + p.other }

func (p phases) plus(q phases) phases {
	return phases{p.queue + q.queue, p.load + q.load, p.prefill + q.prefill, p.decode + q.decode, p.other + q.other}
}

// roundingShare is the share of a request's time under which what its phases leave over is only rounding.
const roundingShare = 0.005

// Phases returns the seconds that a request spent in the queue, loading, in prefill, in decode and on the rest.
func Phases(r record.Row) [5]float64 {
	p := phasesOf(r)
	return [...]float64{p.queue, p.load, p.prefill, p.decode, p.other}
}
