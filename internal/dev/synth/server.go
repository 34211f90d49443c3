package synth

import "fmt"

const (
	contextSize = 65536
	batchSize   = 2048
)

// A turn is one request of an agent, whose conversation grows until it is cut back.
type turn struct {
	*writer
	task                   int
	whole, matched, output int     // tokens
	prefill, decode        float64 // tokens a second
}

func (w *writer) log(format string, args ...any) {
	micros := int64(w.seconds * 1e6)
	w.line("%d.%02d.%03d.%03d I %s", micros/60e6, micros/1e6%60, micros/1e3%1000, micros%1000, fmt.Sprintf(format, args...))
}

func (t turn) slot(function, format string, args ...any) {
	t.log("slot %12s: id  0 | task %d | %s", function, t.task, fmt.Sprintf(format, args...))
}

// serverRequest writes one turn of an agent on a llama-server, with the lines on its cache and its progress.
func serverRequest(w *writer) {
	if w.step == 0 {
		w.log("srv    load_model: loading model 'models/synthetic-8b-Q4_K_M.gguf'")
		w.seconds += 4
		w.log("srv    load_model: initializing, n_slots = 1, n_ctx_slot = %d, kv_unified = 'true'", contextSize)
		w.log("srv          main: server is listening on http://127.0.0.1:8080")
	}
	t := turn{writer: w, task: w.step * 7, matched: w.held, output: 30 + w.rng.IntN(1+w.rng.IntN(900))}
	t.whole = w.held + 50 + w.rng.IntN(1+w.rng.IntN(4000))
	if changed := w.rng.IntN(25) == 0; changed || t.whole > contextSize-2000 {
		t.matched = min(w.held, 1000+w.rng.IntN(500))
		t.whole = t.matched + 2000 + w.rng.IntN(16000)
	}
	slow := 1 + float64(t.whole)/100_000
	t.prefill, t.decode = w.noisy(1500/slow), w.noisy(45/slow)
	w.seconds += w.rng.Float64() * 5
	t.launch()
	t.finish(t.readPrompt(), t.reply())
	w.held = t.whole + t.output - 1
}

func (t turn) launch() {
	t.log("srv  params_from_: Chat format: peg-native")
	t.log("slot get_availabl: id  0 | task -1 | selected slot by LCP similarity, sim_best = %.3f (> 0.100 thold), f_keep = %.3f",
		float64(t.matched)/float64(t.whole), float64(t.matched)/float64(max(t.held, 1)))
	if t.matched < t.held {
		t.log("srv   prompt_save:  - saving prompt with length %d, total state size = %.3f MiB", t.held, float64(t.held)/16)
		for range 1 + t.rng.IntN(6) {
			t.log("srv        update:    - prompt 0x%x: %7d tokens, checkpoints: %2d, %9.3f MiB", t.rng.Uint32(), t.rng.IntN(contextSize), t.rng.IntN(32), t.noisy(900))
		}
		t.log("srv  get_availabl: prompt cache update took %.2f ms", t.noisy(70))
	}
	t.log("slot launch_slot_: id  0 | task -1 | sampler chain: logits -> ?penalties -> ?dry -> top-k -> ?typical -> top-p -> min-p -> temp-ext -> dist")
	t.slot("launch_slot_", "processing task, is_child = 0")
	t.slot("update_slots", "new prompt, n_ctx_slot = %d, n_keep = 0, task.n_tokens = %d", contextSize, t.whole)
	for at := t.held - 512; at > t.matched; at -= 8192 {
		t.slot("update_slots", "Checking checkpoint with [%d, %d] against %d...", at-1023, at, t.matched)
		t.slot("update_slots", "erased invalidated context checkpoint (pos_min = %d, pos_max = %d, n_tokens = %d, size = 40.012 MiB)", at-1023, at, at+1)
	}
}

// readPrompt writes the prefill, and returns its seconds.
func (t turn) readPrompt() float64 {
	start, fresh := t.seconds, t.whole-t.matched
	for done := 0; done < fresh; done += batchSize {
		seconds := float64(done) / t.prefill
		t.seconds = start + seconds
		t.slot("update_slots", "n_tokens = %d, memory_seq_rm [%d, end)", t.matched+done, t.matched+done)
		if seconds >= 3 {
			t.slot("print_timing", "prompt processing, n_tokens = %6d, progress = %.2f, t = %6.2f s / %.2f tokens per second",
				done, float64(t.matched+done)/float64(t.whole), seconds, t.prefill)
		}
	}
	t.seconds = start + float64(fresh)/t.prefill
	t.slot("update_slots", "created context checkpoint %d of 32 (pos_min = %d, pos_max = %d, n_tokens = %d, size = 40.012 MiB)",
		1+t.step%32, max(t.whole-1028, 0), t.whole-5, t.whole-4)
	t.slot("init_sampler", "init sampler, took %.2f ms, tokens: text = %d, total = %d", t.noisy(2), t.whole, t.whole)
	return t.seconds - start
}

// reply writes the decoding, and returns its seconds.
func (t turn) reply() float64 {
	start := t.seconds
	for done := 0; ; {
		speed := t.noisy(t.decode)
		tokens := min(int(3*speed), t.output-done)
		done += tokens
		t.seconds += float64(tokens) / speed
		if done == t.output {
			return t.seconds - start
		}
		t.slot("print_timing", "n_gen = %6d, tg = %6.2f t/s, tg_3s = %6.2f t/s", done, float64(done)/(t.seconds-start), speed)
	}
}

func (t turn) finish(prefillS, decodeS float64) {
	const timing = "%s time = %10.2f ms / %5d tokens (%8.2f ms per token, %8.2f tokens per second)"
	fresh := t.whole - t.matched
	t.slot("print_timing", timing, "prompt eval", prefillS*1000, fresh, 1000/t.prefill, t.prefill)
	t.slot("print_timing", timing, "       eval", decodeS*1000, t.output, decodeS*1000/float64(t.output-1), float64(t.output-1)/decodeS)
	t.slot("print_timing", "      total time = %10.2f ms / %5d tokens", (prefillS+decodeS)*1000, fresh+t.output)
	t.slot("print_timing", "   graphs reused = %10d", t.step*400)
	t.slot("release", "stop processing: n_tokens = %d, truncated = 0", t.whole+t.output-1)
	t.log("srv  update_slots: all slots are idle")
	t.log("srv  log_server_r: done request: POST /v1/chat/completions 127.0.0.1 200")
}
