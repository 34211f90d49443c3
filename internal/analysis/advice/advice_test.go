package advice

import (
	"slices"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func TestWrite(t *testing.T) {
	on := func(engine string, u record.Setup) Target { return Target{engine, &u} }
	fraction := func(value string) record.Setup {
		return record.Setup{Options: []record.Option{{Name: "gpu_memory_utilization", Value: value}}}
	}
	for _, c := range []struct {
		name   string
		target Target
		change Change
		want   string // empty where the tip is left out
	}{
		{"a flag", Target{Engine: record.EngineVLLM}, Lower(Context).ToNumber(8736), "`--max-model-len 8736`"},
		{"a variable", Target{Engine: record.EngineOllama}, Enable(FlashAttention), "`OLLAMA_FLASH_ATTENTION=1`"},
		{"a field", Target{Engine: record.EngineOllama}, Raise(Context).ToNumber(8192), "`\"num_ctx\": 8192`"},
		{"a build option", Target{Engine: record.EngineLlamaCpp}, Lower(PipelineCopies).To("1"), "`-DGGML_SCHED_MAX_COPIES=1`"},
		{"no value known", Target{Engine: record.EngineLlamaCpp}, Lower(Context).ToNumber(0), "`-c`"},
		{"another engine's", Target{Engine: record.EngineLlamaCpp}, Raise(MemoryFraction), ""},
		{"on already", on(record.EngineLlamaCpp, record.Setup{FlashAttention: "on"}), Enable(FlashAttention), ""},
		{"off", on(record.EngineLlamaCpp, record.Setup{FlashAttention: "off"}), Enable(FlashAttention).IfKnown(), "`-fa on`"},
		{"maybe on", on(record.EngineLlamaCpp, record.Setup{}), Enable(FlashAttention).IfKnown(), ""},
		{"smaller already", on(record.EngineLlamaCpp, record.Setup{KeyType: "q4_0"}), Enable(KVCacheType), ""},
		{"as low as it goes", on(record.EngineLlamaCpp, record.Setup{Slots: 1}), Lower(Parallel), ""},
		{"as high as asked", on(record.EngineLlamaCpp, record.Setup{Context: 8192}), Raise(Context).ToNumber(8192), ""},
		{"under its ceiling", on(record.EngineVLLM, fraction("0.94")), Raise(MemoryFraction).UpTo(0.95), "`--gpu-memory-utilization`"},
		{"at its ceiling", on(record.EngineVLLM, fraction("0.95")), Raise(MemoryFraction).UpTo(0.95), ""},
		{"held to one slot", on(record.EngineOllama, record.Setup{SlotsLine: 2}), Raise(Parallel), ""},
		{"a rotating cache", on(record.EngineMLX, record.Setup{Model: "gemma-3-4b-it"}), Enable(KVCacheType), ""},
	} {
		if got, _ := c.target.Write(Say("{}", c.change)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOptionsCarryTheirTurn(t *testing.T) {
	text, options := Target{Engine: record.EngineSGLang}.Write(
		Say("Raise {}.", Raise(MemoryFraction)),
		Say("Or lower {}.", Lower(Context).ToNumber(4096), Lower(GPULayers), Lower(Parallel)),
		Say("Not here.").For(record.EngineVLLM),
		Say("Not now.").If(false),
	)
	wantText := "Raise `--mem-fraction-static`. Or lower `--context-length 4096` or `--max-running-requests`."
	wantOptions := []doc.Option{
		{Name: "--mem-fraction-static", Turn: doc.Raise},
		{Name: "--context-length", Turn: doc.Lower, Copy: "--context-length 4096"},
		{Name: "--max-running-requests", Turn: doc.Lower},
	}
	if text != wantText || !slices.Equal(options, wantOptions) {
		t.Errorf("got %q with %+v", text, options)
	}
}
