package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

func TestEvidenceIsTheLogsOwnLines(t *testing.T) {
	log := logtest.Sample(t, "llamacpp/server-b9222-collapse.log")
	a := must(loaded("a.log", log).Answer(ctx, view.View{}))
	if a.Verdict != doc.Trouble || a.Finding != doc.IDDecodeDrop {
		t.Fatalf("got %+v", a)
	}
	if !slices.ContainsFunc(a.Evidence, func(l doc.LogLine) bool { return l.Number == a.At.Line }) {
		t.Errorf("the evidence %+v lacks line %d", a.Evidence, a.At.Line)
	}
	lines := strings.Split(log, "\n")
	for _, l := range a.Evidence {
		if l.Text != lines[l.Number-1] {
			t.Errorf("line %d is %q, and was shown as %q", l.Number, lines[l.Number-1], l.Text)
		}
	}
}

func TestASelectionChangesNoDiagnosis(t *testing.T) {
	e := loaded("a.log", logtest.Sample(t, "llamacpp/server-b9222-collapse.log"))
	whole := must(e.Answer(ctx, view.View{}))
	for _, v := range []view.View{{Filter: "kind=request"}, {Filter: "decode_tps<20"}, {Time: &view.Span{From: 30, To: 50}}} {
		if a := must(e.Answer(ctx, v)); a.Text != whole.Text || a.Detail != whole.Detail {
			t.Errorf("%+v gives %q, %q", v, a.Text, a.Detail)
		}
	}
	a := must(e.Answer(ctx, view.View{Time: &view.Span{From: 0, To: 10}}))
	if want := "The zoom hides a problem: " + whole.Text; a.Text != want || a.Verdict != doc.Unjudged {
		t.Errorf("got %s, %q; want %q", a.Verdict, a.Text, want)
	}
}

func TestFindingNothingSaysWhatWasChecked(t *testing.T) {
	a := must(loaded("a.log", logtest.Sample(t, "llamacpp/server-b9222-chat.log")).Answer(ctx, view.View{}))
	if a.Verdict != doc.Unjudged || !strings.HasPrefix(a.Text, "8 requests decoded at") || !slices.Contains(a.Checked, "slowdowns") {
		t.Errorf("got %+v", a)
	}
	if !slices.ContainsFunc(a.Unchecked, func(s string) bool { return strings.Contains(s, "`-lv 4`") }) {
		t.Errorf("%q does not say how to see the offload", a.Unchecked)
	}
}

func TestAFailureHasItsFacts(t *testing.T) {
	const log = `build: 6012 (0a1b2c3d) with cc for x86_64-linux-gnu
srv    load_model: loading model '/models/wren-3b-Q4_K_M.gguf'
llama_model_load: error loading model: error loading model architecture: unknown model architecture: 'wren'
`
	a := must(loaded("a.log", log).Answer(ctx, view.View{}))
	hasBuild := slices.ContainsFunc(a.Facts, func(f doc.Fact) bool { return strings.Contains(f.Value, "6012") })
	if a.Verdict != doc.Failed || a.At.Line != 3 || !hasBuild {
		t.Errorf("got %+v", a)
	}
}

func TestPlainAnswers(t *testing.T) {
	const block = "llama_print_timings: prompt eval time = %d.00 ms / %d tokens\nllama_print_timings:        eval time = 4000.00 ms /   100 runs\n\n"
	const depths = "| PP | TG | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s |\n|---|---|---|---|---|---|---|\n" +
		"| 512 | 128 | 0 | 1.000 | 512.00 | 6.400 | 20.00 |\n| 512 | 128 | 512 | 1.000 | 512.00 | 6.432 | 19.90 |\n"
	for _, c := range []struct{ log, want string }{
		{fmt.Sprintf(block+block, 20000, 1000, 2000, 1000), "the prefill speed was 50.0 tok/s at line 1 and 500.0 at line 4."},
		{fmt.Sprintf(block+block, 3900, 1000, 2000, 1000), "2 requests decoded at 25.0 tok/s"},
		{fmt.Sprintf(block+block, 2000, 200, 2000, 1000), "steady at 25.0 tok/s"},
		{depths, "The decode speed is steady at 20.0 tok/s"},
		{depths + "\neval count: 100 token(s)\neval duration: 1s\neval rate: 100.00 tokens/s\n", "decoded at a median of 100.0 tok/s"},
	} {
		a := must(loaded("a.log", c.log).Answer(ctx, view.View{}))
		if got := a.Text + " " + a.Detail; !strings.Contains(got, c.want) {
			t.Errorf("%q lacks %q", got, c.want)
		}
	}
}
