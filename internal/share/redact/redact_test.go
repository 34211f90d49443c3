package redact

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/input/text"
)

func redacted(t testing.TB, r *Redactor, content string) string {
	t.Helper()
	ctx := context.Background()
	source := text.NewSource(strings.NewReader(content))
	log := NewLog(source, logtest.Read(t, content))
	var out strings.Builder
	if err := errors.Join(r.Learn(ctx, log), r.Copy(ctx, &out, log, Options{})); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestHides(t *testing.T) {
	for in, want := range map[string]string{
		"by marlowe: /home/marlowe/m.gguf /Users/quince/x /home/marlowe":             "by user1: /home/user1/m.gguf /Users/user2/x /home/user1",
		`C:\Users\Two Words\m.gguf "c:\\users\\nettle\\m"`:                           `C:\Users\user1\m.gguf "c:\\users\\user2\\m"`,
		"May  3 01:44:51 rig-7 run.sh[50]: up on rig-7":                              "May  3 01:44:51 host1 run.sh[50]: up on host1",
		"(venv) wren@attic:~$ ls\nwren@Attic-Mac src % ls":                           "(venv) user1@host1:~$ ls\nuser1@host2 src % ls",
		`http://box.lan:80/v1 {"hostname": "den"} host=den \\nas\m`:                  `http://host1:80/v1 {"hostname": "host2"} host=host2 \\host3\m`,
		"via gate.corp.net, https://bob:pw@[x] ssh kit@10.1.2.3":                     "via host1, https://secret1@[x] ssh user1@192.0.2.1",
		"10.10.100.200 - - /10.2.3.4:50010 from 10.10.100.200.":                      "192.0.2.1 - - /192.0.2.2:50010 from 192.0.2.1.",
		"\x1b[32m10.2.3.4\x1b[0m [fe80::1c2:3]:80":                                   "192.0.2.1 [2001:db8::0:2]:80",
		"DataXceiver: 10.2.3.4:50010 driver 192.168.1.9":                             "DataXceiver: 192.0.2.1:50010 driver 192.0.2.2",
		"mail a.b+c@mail.test now":                                                   "mail person1@example.com now",
		"--api-key abc HF_TOKEN=hf_AbCdEf0123456789xyz api_key=['k']":                "--api-key secret1 HF_TOKEN=secret2 api_key=['secret3']",
		`Authorization: Bearer ab.cd {"apiKey":"zz"} sk-0123456789abcd`:              `Authorization: Bearer secret1 {"apiKey":"secret2"} secret3`,
		"id=GPU-0a1b2c3d-0000-4000-8000-00000000abcd x":                              "id=GPU-hidden1 x",
		`{"prompt":"say \"hi\"","eval_count":3,"text_head":"Once"}`:                  `{"prompt":"hidden text 1","eval_count":3,"text_head":"hidden-text-2"}`,
		`body="{\"content\":\"a \\\"b\\\"\",\"n\":1}"`:                               `body="{\"content\":\"hidden text 1\",\"n\":1}"`,
		"{\"context\": [\n 15,\n 7\n],\"generated_texts\":[\"a\",\"\"]}":             "{\"context\": [\n 0,\n 0\n],\"generated_texts\":[\"hidden-text-1\",\"\"]}",
		"Input: tell me a story\ncache : earlier words\r\n":                          "Input: hidden text 1\ncache : hidden text 2\n",
		"tps,prompt,n\n5,\"two, lines\nof it\",3\n6,more,4":                          "tps,prompt,n\n5,\"hidden text 1\nhidden text 2\",3\n6,hidden-text-3,4",
		"curl -u kit:pw -H 'Authorization: Basic a2l0' ?access_token=abc":            "curl -u secret1 -H 'Authorization: Basic secret2' ?access_token=secret3",
		"--rpc rig:50052,den:50052 NO_PROXY=attic,localhost":                         "--rpc host1:50052,host2:50052 NO_PROXY=host3,localhost",
		"[wren@attic src]$ ls /scratch/kit/m.gguf /Volumes/Tin/m.gguf":               "[user1@host1 src]$ ls /scratch/user2/m.gguf /Volumes/folder1/m.gguf",
		`{"messages":[{"role":"user","parts":["a b"]}],"n":2}`:                       `{"messages":[{"role":"user","parts":["hidden text 1"]}],"n":2}`,
		"RUN prompt=why input_ids=[15, 7] gpu_ids=[0, 1]":                            "RUN prompt=hidden-text-1 input_ids=[0, 0] gpu_ids=[0, 1]",
		"model  user  decode_tps\nm      wren  50\nm      kit   51\nm      kit   52": "model  user  decode_tps\nm      user1  50\nm      user2   51\nm      user2   52",
		"for Acme and ACME": "for hidden1 and hidden1",
	} {
		if got := redacted(t, New([]string{"acme"}), in); got != want {
			t.Errorf("\n in   %q\n got  %q\n want %q", in, got, want)
		}
	}
}

func TestLeavesAlone(t *testing.T) {
	for _, line := range []string{
		"1.33.122.194 I slot launch_slot_: id 0",
		"version: 1.2.3.4, driver 31.0.15.46, pkg-12.1.3.1, x==1.2.3.4, Chrome/120.0.0.0, 1.2.3.4.5",
		"listening on http://127.0.0.1:8080 and 0.0.0.0, see https://github.com/x",
		"12:30:45 std::bad_alloc java.net torch.nn.io",
		"api_key=None hf_token=None eos_token = '<|im_end|>' per token = 12.5 max_tokens=512 hf_config_path_override",
		`{"prompt": "512", "input": "128 tok", "api_key": null, "context": [512, 1024], "n_prompt": 32}`,
		"Prompt: 41 tokens, 273.979 tokens-per-sec",
		"pp512 @ d4096 | CUDA_Host: 12 MiB",
		"prompt,tps\n512,40.5",
		`"GET /api/users/me/orders HTTP/1.1" /data/Qwen3-8B/m.gguf /usr/lib/x.so`,
		"pp512@d4096 Token count: 5",
	} {
		if got := redacted(t, New(nil), line); got != line {
			t.Errorf("\n in  %q\n got %q", line, got)
		}
	}
}

const timings = `total duration:       2s
prompt eval count:    80 token(s)
prompt eval duration: 100ms
eval count:           40 token(s)
eval duration:        1s
`

func TestTranscript(t *testing.T) {
	in := "$ ollama run small --verbose why so\nBecause.\n\n1. One: 2\n" + timings + ">>> more\nNo way.\n" + timings
	want := "$ ollama run small --verbose hidden text 1\nhidden-text-2\n\nhidden text 3\n" + timings + ">>> hidden-text-4\nhidden text 5\n" + timings
	r := New(nil)
	if got := redacted(t, r, in); got != want {
		t.Errorf("got\n%s", got)
	}
	if list := r.Replaced(); len(list) != 1 || list[0].Kind != "prompts and replies" || list[0].Count != 5 {
		t.Errorf("replaced: %+v", list)
	}
}

func TestATranscriptKeepsTheEnginesOwnSentences(t *testing.T) {
	const log = "0.00.004.314 I main: now the model is loaded and then any adapter is applied\nsampler chain: logits -> a -> b\n" + timings
	if got := redacted(t, New(nil), log); got != log {
		t.Errorf("got\n%s", got)
	}
}

// BenchmarkDottedWords shows that the time for each byte does not grow with the length of the line.
func BenchmarkDottedWords(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		line := strings.Repeat("ab.", n)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				New(nil).String("/home/wren/ " + line)
			}
		})
	}
}

func FuzzCopy(f *testing.F) {
	f.Add("May  3 01:44:51 h u[1]: a@b.cd {\"prompt\":[\"x\nprompt,n\n\"a,1\n")
	f.Add("$ ollama run m -p 'a\n>>> b\nOutput: {\"a\nslot | old: ... a | b\n" + timings)
	f.Fuzz(func(t *testing.T, log string) {
		got := redacted(t, New([]string{"é"}), log)
		if before, after := logtest.Read(t, log).Lines, logtest.Read(t, got).Lines; after > before || after < before-1 { // a last line may become empty
			t.Errorf("%q became %q", log, got)
		}
	})
}
