package redact

import (
	"context"
	"io"
	"strings"
	"testing"
)

func redacted(t *testing.T, r *Redactor, log string, opts Options) string {
	t.Helper()
	var out strings.Builder
	for _, w := range []io.Writer{io.Discard, &out} {
		if err := r.Copy(context.Background(), w, strings.NewReader(log), opts); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func TestHides(t *testing.T) {
	for in, want := range map[string]string{
		"by marlowe: /home/marlowe/m.gguf /Users/quince/x /home/marlowe": "by user1: /home/user1/m.gguf /Users/user2/x /home/user1",
		`C:\Users\Two Words\m.gguf "c:\\users\\nettle\\m"`:               `C:\Users\user1\m.gguf "c:\\users\\user2\\m"`,
		"May  3 01:44:51 rig-7 run.sh[50]: up on rig-7":                  "May  3 01:44:51 host1 run.sh[50]: up on host1",
		"(venv) wren@attic:~$ ls\nwren@Attic-Mac src % ls":               "(venv) user1@host1:~$ ls\nuser1@host2 src % ls",
		`http://box.lan:80/v1 {"hostname": "den"} host=den \\nas\m`:      `http://host1:80/v1 {"hostname": "host2"} host=host2 \\host3\m`,
		"via gate.corp.net, https://bob:pw@[x] ssh kit@10.1.2.3":         "via host1, https://secret1@[x] ssh user1@192.0.2.1",
		"10.10.100.200 - - /10.2.3.4:50010 from 10.10.100.200.":          "192.0.2.1 - - /192.0.2.2:50010 from 192.0.2.1.",
		"\x1b[32m10.2.3.4\x1b[0m [fe80::1c2:3]:80":                       "\x1b[32m192.0.2.1\x1b[0m [2001:db8::0:2]:80",
		"DataXceiver: 10.2.3.4:50010 driver 192.168.1.9":                 "DataXceiver: 192.0.2.1:50010 driver 192.0.2.2",
		"mail a.b+c@mail.test now":                                       "mail person1@example.com now",
		"--api-key abc HF_TOKEN=hf_AbCdEf0123456789xyz api_key=['k']":    "--api-key secret1 HF_TOKEN=secret2 api_key=['secret3']",
		`Authorization: Bearer ab.cd {"apiKey":"zz"} sk-0123456789abcd`:  `Authorization: Bearer secret1 {"apiKey":"secret2"} secret3`,
		"id=GPU-0a1b2c3d-0000-4000-8000-00000000abcd x":                  "id=GPU-hidden1 x",
		`{"prompt":"say \"hi\"","eval_count":3,"text_head":"Once"}`:      `{"prompt":"hidden text 1","eval_count":3,"text_head":"hidden text 2"}`,
		`body="{\"content\":\"a \\\"b\\\"\",\"n\":1}"`:                   `body="{\"content\":\"hidden text 1\",\"n\":1}"`,
		"{\"context\": [\n 15,\n 7\n],\"generated_texts\":[\"a\",\"\"]}": "{\"context\": [\n 0,\n 0\n],\"generated_texts\":[\"hidden text 1\",\"\"]}",
		"Input: tell me a story\ncache : earlier words\r\n":              "Input: hidden text 1\ncache : hidden text 2\r\n",
		"slot 0 | n_decoded = 1, next token:  52 'Once'":                 "slot 0 | n_decoded = 1, next token:  52 'hidden text 1",
		"tps,prompt,n\n5,\"two, lines\nof it\",3\n6,more,4":              "tps,prompt,n\n5,\"hidden text 1\nhidden text 2\",3\n6,hidden text 3,4",
		`{"log":"Input: a b\n","stream":"stdout"}`:                       `{"log":"Input: hidden text 1\n","stream":"stdout"}`,
		"for Acme and ACME": "for hidden1 and hidden1",
	} {
		if got := redacted(t, New([]string{"acme"}), in, Options{}); got != want {
			t.Errorf("\n in   %q\n got  %q\n want %q", in, got, want)
		}
	}
}

func TestLeavesAlone(t *testing.T) {
	for _, line := range []string{
		"1.33.122.194 I slot launch_slot_: id 0",
		"\x1b[34m12.10.100.200\x1b[0m \x1b[32mI \x1b[0msrv",
		"[34m1.33.122.194[0m [35mW srv",
		"version: 1.2.3.4, driver 31.0.15.46, pkg-12.1.3.1, x==1.2.3.4, Chrome/120.0.0.0, 1.2.3.4.5",
		"listening on http://127.0.0.1:8080 and 0.0.0.0, see https://github.com/x",
		"12:30:45 std::bad_alloc java.net torch.nn.io",
		"api_key=None hf_token=None eos_token = '<|im_end|>' per token = 12.5 max_tokens=512 hf_config_path_override",
		`{"prompt": "512", "input": "128 tok", "api_key": null, "context": [512, 1024], "n_prompt": 32}`,
		"Prompt: 41 tokens, 273.979 tokens-per-sec",
		"pp512 @ d4096 | CUDA_Host: 12 MiB",
		"prompt,tps\n512,40.5",
	} {
		if got := redacted(t, New(nil), line, Options{}); got != line {
			t.Errorf("\n in  %q\n got %q", line, got)
		}
	}
}

func TestTranscript(t *testing.T) {
	in := "$ ollama run small \"why?\" --verbose\nBecause.\n\n1. One: 2\ntotal duration: 1s\neval rate: 5 tokens/s\n>>> more\nNo.\ntotal duration: 2s\n"
	want := "$ ollama run small \"hidden text 1\nhidden text 2\n\nhidden text 3\ntotal duration: 1s\neval rate: 5 tokens/s\n>>> hidden text 4\nhidden text 5\ntotal duration: 2s\n"
	r := New(nil)
	if got := redacted(t, r, in, Options{Transcript: true}); got != want {
		t.Errorf("got\n%s", got)
	}
	if list := r.Replaced(); len(list) != 1 || list[0].Kind != "prompts and replies" || list[0].Count != 5 {
		t.Errorf("replaced: %+v", list)
	}
}

func TestATranscriptKeepsTheEnginesOwnSentences(t *testing.T) {
	const log = "0.00.004.314 I main: now the model is loaded and then any adapter is applied\nsampler chain: logits -> a -> b -> c -> d\n"
	if got := redacted(t, New(nil), log, Options{Transcript: true}); got != log {
		t.Errorf("got\n%s", got)
	}
}

func FuzzCopy(f *testing.F) {
	f.Add("May  3 01:44:51 h u[1]: a@b.cd {\"prompt\":[\"x\nprompt,n\n\"a,1")
	f.Fuzz(func(t *testing.T, log string) {
		got := redacted(t, New([]string{"é"}), log, Options{Transcript: len(log)%2 == 0})
		if strings.Count(got, "\n") != strings.Count(log, "\n") {
			t.Errorf("%q became %q", log, got)
		}
	})
}
