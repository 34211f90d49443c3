package synth

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// A run is one run of the sweep. Round 0 is a warm-up.
type run struct {
	engine, model     string
	round, size       int
	prefill, decode   float64 // tokens a second
	wall, peak, loads float64
}

const (
	generated = 128
	rounds    = 12
)

var (
	engines = []string{"alpha", "beta-q4", "beta-f16"}
	models  = []string{"small-0.6b", "middle-2b", "large-8b"}
	sizes   = []int{512, 2048, 8192, 16384, 24576, 32000}
)

// startsSweep reports whether the next run is the first of a whole sweep, which is done again and again.
func (w *writer) startsSweep() bool { return w.step%(len(engines)*rounds*len(sizes)*len(models)) == 0 }

func (w *writer) nextRun() run {
	e, round, s, m := w.step%3, w.step/3%rounds, w.step/(3*rounds)%len(sizes), w.step/(3*rounds*len(sizes))%3
	slow := (1 + 0.25*float64(e)) * float64(1+m) * (1 + float64(sizes[s])/40000)
	r := run{engine: engines[e], model: models[m], round: round, size: sizes[s], prefill: w.noisy(9000 / slow), decode: w.noisy(400 / slow)}
	r.wall = float64(r.size)/r.prefill + generated/r.decode + w.noisy(0.4)
	r.peak, r.loads = 0.6*float64((1+m)*(1+e))+float64(r.size)/30000, 1+w.rng.Float64()*2
	w.seconds += r.wall
	return r
}

func (r run) tag() string {
	if r.round == 0 {
		return "WARM"
	}
	return "RUN"
}

// columns name the values of a run. One engine gives its times, and the others their memory and a checksum.
var columns = strings.Fields(`r ord eng model N gen ptok prefill_ms prefill_tps gen_tok gen_ms decode_tps wall
	cpu_before cpu_after supply heat gpu_idle gate_gpu gate_floor gate_cpu daemons peak sum st`)

// values returns the cell of each of columns, which is empty where the run has none.
func (w *writer) values(r run) []string {
	var numbering, prefillMS, decodeMS, memory string
	if r.round > 0 {
		numbering = fmt.Sprintf(`%d,"%s"`, r.round, []string{"a b c", "c b a"}[r.round%2])
	}
	if r.engine == engines[0] {
		prefillMS, decodeMS = fmt.Sprintf("%.3f", float64(r.size)/r.prefill*1000), fmt.Sprintf("%.3f", generated/r.decode*1000)
	} else {
		memory = fmt.Sprintf("%.3fGB,%012x", r.peak, 0x65f00dfeed00+r.size*len(r.model))
	}
	return strings.Split(fmt.Sprintf("%s,%s,%s,%d,%d,%[4]d,%[6]s,%.3f,%[5]d,%[8]s,%.3f,%.3f,%.2f,%.2f,mains,0,%d,5,0,10,0,%s,OK",
		cmp.Or(numbering, ","), r.engine, r.model, r.size, generated, prefillMS, r.prefill, decodeMS, r.decode, r.wall,
		r.loads, w.noisy(r.loads), w.rng.IntN(4), cmp.Or(memory, ",")), ",")
}

func sweepPairs(w *writer) {
	if w.startsSweep() {
		w.line("# synthetic sweep system=14.2 cores=20 engines=alpha,beta runs=%d", rounds-1)
		w.line("# idle gpu_samples=4,0,0 floor=0 margin=5")
	}
	if w.rng.IntN(10) == 0 {
		w.line("WAIT %s cpu=%.2f gpu_idle=0 daemons=%d supply=mains heat=0", w.now().Format(time.TimeOnly), w.noisy(3), w.rng.IntN(60))
	}
	r := w.nextRun()
	words := []string{r.tag(), w.now().Format(time.TimeOnly)}
	for i, value := range w.values(r) {
		if value != "" {
			words = append(words, columns[i]+"="+value)
		}
	}
	w.line("%s", strings.Join(words, " "))
}

// sweepRow writes the runs of sweepPairs as CSV.
func sweepRow(w *writer) {
	if w.step == 0 {
		w.line("kind,time,%s", strings.Join(columns, ","))
	}
	r := w.nextRun()
	w.line("%s,%s,%s", r.tag(), w.now().Format(time.TimeOnly), strings.Join(w.values(r), ","))
}

func sweepObject(w *writer) {
	r := w.nextRun()
	w.line(`{"timestamp":"%s","engine":"%s","model":"%s","round":%d,"prompt_tokens":%d,"output_tokens":%d,"ttft_ms":%.2f,`+
		`"prefill_tps":%.2f,"decode_tps":%.2f,"wall_s":%.3f,"peak_memory_gb":%.3f,"system":{"cpu_load":%.2f,"supply":"mains"},"ok":true}`,
		w.now().Format(time.RFC3339), r.engine, r.model, r.round, r.size, generated, float64(r.size)/r.prefill*1000,
		r.prefill, r.decode, r.wall, r.peak, r.loads)
}
