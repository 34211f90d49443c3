package dialect

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/web"
)

func listed(options []record.Option) string {
	var words []string
	for _, o := range options {
		words = append(words, o.Name+"="+o.Value)
	}
	return strings.Join(words, " ")
}

func TestPastedOptions(t *testing.T) {
	for line, want := range map[string]string{
		`$ CUDA_VISIBLE_DEVICES=0 ./llama-server -m "my model.gguf" -ngl 99 -fa --ctx-size=4096 -n -1 2>&1 | tee -a log`: "CUDA_VISIBLE_DEVICES=0 model=my model.gguf n_gpu_layers=99 flash_attn=true ctx_size=4096 n_predict=-1",
		`PS> .\llama-cli.exe -p "tell me" --api-key abc -hft xyz -t 8`:                                                   "threads=8",
		"Run `llama-server -np 2` and wait -x":                                                                           "parallel=2",
		"llama-server crashes when I pass -ngl":                                                                          "",
		"export GGML_SCHED_MAX_COPIES=1":                                                                                 "GGML_SCHED_MAX_COPIES=1",
		"try setting PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True":                                                   "",
		"PyTorch version: 2.5.1+cu124":                                                                                   "torch=2.5.1+cu124",
	} {
		var p Pasted
		var s record.Setup
		p.Read(&text.Line{Text: []byte(line), Number: 1}, &LlamaCpp)
		p.GiveTo(&s)
		if got := listed(s.Options); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", line, got, want)
		}
	}
}

func TestSetArguments(t *testing.T) {
	var s record.Setup
	SetArguments(&s, []byte(`'max_model_len': 8192}`), record.Option{Given: true})
	SetArguments(&s, []byte(`max_model_len=4096, hf_token='x', max_num_batched_tokens=512, a=None, b='', c=[1, 2], d=D(e='f', g={'h': 1}))`), record.Option{})
	if got, want := listed(s.Options), "max_model_len=8192 max_num_batched_tokens=512 c=[1, 2] d.e=f"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestReadAccess(t *testing.T) {
	for line, want := range map[string]string{
		`192.0.2.1:5000 - "POST /v1/completions?x=1 HTTP/1.1" 200 OK`: "192.0.2.1 /v1/completions 200 true",
		`::1:57296 - "POST /v1/embeddings HTTP/1.1" 500 Error`:        "::1 /v1/embeddings 500 false",
		`2001:db8::1 "GET /v1/chat/completions HTTP/1.1" 405 12`:      "2001:db8::1 /v1/chat/completions 405 false",
	} {
		a, _ := ReadAccess([]byte(line))
		if got := fmt.Sprintf("%s %s %d %v", web.Host(a.Client), a.route(), a.Status, a.Generates()); got != want {
			t.Errorf("%s gave %s, want %s", line, got, want)
		}
	}
	if _, ok := ReadAccess([]byte(`::1 - "POST /generate HTTP/1.1" 50`)); ok {
		t.Error("a status that was cut was read")
	}
}
