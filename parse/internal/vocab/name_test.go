package vocab

import (
	"strings"
	"testing"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

func TestNames(t *testing.T) {
	// Each entry is "field unit", and the names that must mean it.
	for want, names := range map[string]string{
		"decode_tps tok/s": "decode_tps,generation_tps,decode_tok_s,tg_tps,decode_tokens_per_s,gen_tps,eval_tps,tg_tok_s,tps_per,decode_TPS," +
			"ollama_output_tokens_per_second,Decode tok/s,tg (t/s),Eval rate,Evaluation Rate,Gen Speed,Generation (128) tok/sec,predicted_per_second," +
			"DECODE_TPS,decodeTps,decodetps,Output Throughput Per User (tokens/sec),metrics.decode.tokens_per_second",
		"overall_tps tok/s":       "wall_tps,wall_tok_s,total_tps,end_to_end_tokens_per_s",
		"output_throughput tok/s": "output_throughput,aggregate_tps,agg_tps,agg_tok_s,system_tok_s",
		"prefill_tps tok/s": "prompt_tps,prefill_tps,pp_tps,prefill_tok_s,pp_tok_s,prompt_eval_tps,prompt_tokens_per_s,prefill_tokens_per_sec," +
			"prompt_throughput_tok_s,pp512 (t/s),Prompt eval rate,Prompt (2048) tok/sec",
		"ttft_s s":           "ttft_s,ttft_seconds,ttft_sec,cold_ttft_s,TTFT(s),time_to_first_token_s,first_token_latency_s",
		"ttft_s ms":          "ttft_ms,ttftMs,client_ttft_ms,TTFT (ms),Time to First Token [ms],ttftms",
		"ttft_s min":         "ttft_minutes",
		"ttft_s_median ms":   "median_ttft_ms,ttft_p50_ms",
		"ttft_s_p99 ms":      "p99_ttft_ms,ttft.p99_ms",
		"tpot_s ms":          "tpot_ms,client_tpot_ms,ms_per_token,time_per_output_token_ms",
		"itl_s ms":           "itl_ms,mean_itl_ms,inter_token_latency_ms",
		"prompt_tokens ":     "prompt_tokens,input_tokens,in_tokens,tokens.prompt,usage.prompt_tokens,prompt_eval_count,ptok,n_prompt,input_len,ISL",
		"output_tokens ":     "output_tokens,tokens,generated_tokens,completion_tokens,generation_tokens,gen_tok,out_tokens,toks,tokens.output,eval_count,output_len",
		"context_tokens ":    "ctx,context,depth",
		"total_s s":          "wall_s,elapsed_s,total_s,wall_latency_s",
		"total_s ms":         "total_ms,e2e_ms,latency_ms",
		"decode_s ms":        "gen_ms,decode_ms",
		"prefill_s ms":       "prefill_ms,prompt_ms,server_prompt_eval_ms",
		"load_s s":           "load_s,model_load_time_s",
		"memory_bytes GB":    "peak_memory_gb,peak_mem_gb,peakVramGb,Memory GB",
		"memory_bytes MiB":   "vram_peak_mib,memory.used [MiB]",
		"memory_bytes MB":    "vram_max_mb,peak_gpu_vram_mb,gpu_vram_used_mb,peak_rss_mb,mem_used_mb",
		"memory_bytes bytes": "gpu_memory_used_bytes",
		"power_w W":          "avg_power_w,power_w,pwr_W,power_draw_w,gpu_power_mean_w,mean_watts,GPU (W)",
		"power_w mW":         "gpu_mw,power_gpu_avg_mw",
		"power_w_max W":      "peak_watts",
		"energy_j J":         "joules,active_energy_j",
		"energy_j Wh":        "total_energy_wh",
		"energy_j mJ":        "energy_mj",
		"temp_c °C":          "temp_c,temp_C,Temp (°C)",
		"clock_mhz MHz":      "sm_mhz,MHz",
		"none": "max_tokens,max_new_tokens,num_predict,context_length,n_ctx,gpu_memory_utilization,power_limit_w,idle_power_w,ttft_s_norm," +
			"decode_tokens_per_s_norm,tps_per_w,tok/J,energy_per_1k_tokens_mj,total_tokens,mem_total_MiB,gpu_vram_mb,load,loadb,pwr," +
			"N,w,db_latency_ms,ttft_p90_ms,decode_speedup,prompt_words,response_bytes,system_memory_used,target_tokens_approx",
		"unclear": "Throughput,total_token_throughput,tok/s,tok_s,tokens_per_sec,tokens_per_second,tps,tok_per_sec,avg_tps,output_tps,Speed (T/s)",
	} {
		for text := range strings.SplitSeq(names, ",") {
			if got := describe(parseName(text).sense(nil)); got != want {
				t.Errorf("%q means %q, want %q", text, got, want)
			}
		}
	}
}

func describe(s sense) string {
	switch {
	case s.use == ordinary:
		return "none"
	case s.use == unclear:
		return "unclear"
	case s.unit == nil:
		return s.field.With(s.stat).Name() + " "
	}
	return s.field.With(s.stat).Name() + " " + s.unit.Name
}

func TestTheCellsUnitDecides(t *testing.T) {
	n := parseName("prefill")
	if s := n.sense(scan.Milliseconds); s.field != record.PrefillS {
		t.Errorf("prefill=632ms is %s", s.field.Name())
	}
	if s := n.sense(scan.TokensPerSecond); s.field != record.PrefillTPS {
		t.Errorf("prefill=632tok/s is %s", s.field.Name())
	}
	if s := n.sense(nil); s.use != ordinary || s.why == "" {
		t.Errorf("prefill=632 is %s, because %q", s.field.Name(), s.why)
	}
}

func TestCheckMeaning(t *testing.T) {
	for _, good := range []string{"decode_tps", "ttft_s:ms", ":ms", "none", "power_w:mW", "time", "ttft_s_p95:us", "gpu_util:%", "model"} {
		if err := CheckMeaning(good); err != nil {
			t.Errorf("%q: %v", good, err)
		}
	}
	for bad, want := range map[string]string{
		"": "FIELD:UNIT", ":": "FIELD:UNIT", "speed": `no field "speed"`, "ttft_s:parsec": `no unit "parsec"`,
		"ttft_s:GB": "not measured in GB", "line": "cannot be taken", "model:ms": "not measured in ms",
	} {
		if err := CheckMeaning(bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q in it", bad, err, want)
		}
	}
}
