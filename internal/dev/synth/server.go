package synth

import "fmt"

// serverRequest writes one request of a llama-server, with its progress lines.
func serverRequest(w *writer) {
	log := func(format string, args ...any) {
		micros := int64(w.seconds * 1e6)
		w.line("%d.%02d.%03d.%03d I %s", micros/60e6, micros/1e6%60, micros/1e3%1000, micros%1000, fmt.Sprintf(format, args...))
	}
	if w.step == 0 {
		log("srv    load_model: loading model 'models/synthetic-8b-Q4_K_M.gguf'")
		w.seconds += 4
		log("srv    load_model: initializing, n_slots = 1, n_ctx_slot = 65536, kv_unified = 'true'")
		log("srv          main: server is listening on http://127.0.0.1:8080")
	}
	task := w.step * 7
	slot := func(function, format string, args ...any) {
		log("slot %12s: id  0 | task %d | %s", function, task, fmt.Sprintf(format, args...))
	}
	const batch = 2048
	prompt, output := 100+w.rng.IntN(12000), 30+w.rng.IntN(900)
	prefill, decode := w.noisy(1500), w.noisy(45)
	w.seconds += w.rng.Float64() * 5
	log("slot get_availabl: id  0 | task -1 | selected slot by LRU, t_last = %d", int64(w.seconds*1e6))
	slot("launch_slot_", "processing task, is_child = 0")
	start := w.seconds
	for done := batch; done < prompt; done += batch {
		if t := float64(done) / prefill; t >= 3 {
			w.seconds = start + t
			slot("print_timing", "prompt processing, n_tokens = %6d, progress = %.2f, t = %6.2f s / %.2f tokens per second", done, float64(done)/float64(prompt), t, prefill)
		}
	}
	prefillS, decodeS, done := float64(prompt)/prefill, 0.0, 0
	for {
		speed := w.noisy(decode)
		if done+int(3*speed) >= output {
			decodeS += float64(output-done) / speed
			break
		}
		done, decodeS = done+int(3*speed), decodeS+float64(int(3*speed))/speed
		w.seconds = start + prefillS + decodeS
		slot("print_timing", "n_gen = %6d, tg = %6.2f t/s, tg_3s = %6.2f t/s", done, float64(done)/decodeS, speed)
	}
	w.seconds = start + prefillS + decodeS
	const timing = "%s time = %10.2f ms / %5d tokens (%8.2f ms per token, %8.2f tokens per second)"
	slot("print_timing", timing, "prompt eval", prefillS*1000, prompt, 1000/prefill, prefill)
	slot("print_timing", timing, "       eval", decodeS*1000, output, decodeS*1000/float64(output-1), float64(output-1)/decodeS)
	slot("print_timing", "      total time = %10.2f ms / %5d tokens", (prefillS+decodeS)*1000, prompt+output)
	slot("print_timing", "   graphs reused = %10d", w.step*400)
	slot("release", "stop processing: n_tokens = %d, truncated = 0", prompt+output-1)
}
