package celltest_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/celltest"
)

// Each container is a log whose last record has the name %[1]s with the cell %[2]s.
var containers = map[string]string{
	"CSV":            "model,decode_tps,%[1]s\nheron,40.5,\"%[2]s\"\n",
	"semicolons":     "model;decode_tps;%[1]s\nheron;40.5;%[2]s\n",
	"TSV":            "model\tdecode_tps\t%[1]s\nheron\t40.5\t%[2]s\n",
	"Markdown":       "| model | decode_tps | %[1]s |\n|---|---|---|\n| heron | 40.5 | %[2]s |\n",
	"key=value":      "model=heron decode_tps=40.5 %[1]s=\"%[2]s\"\n",
	"labels":         "model: heron\ndecode_tps: 40.5\ntotal_s: 3.5\n%[1]s: %[2]s\n",
	"JSON":           `{"model": "heron", "decode_tps": 40.5, "%[1]s": "%[2]s"}` + "\n",
	"JSON Lines":     strings.Repeat(`{"model": "heron", "decode_tps": 40.5, "%[1]s": "%[2]s"}`+"\n", 4),
	"a CSV, further": "model,decode_tps,%[1]s\n" + strings.Repeat("heron,40.5,\"%[2]s\"\n", 4),
}

func TestACellReadsAlikeInEveryContainer(t *testing.T) {
	for _, c := range []struct{ name, cell, fields, want string }{
		{"prefill_tps", "1230.5", "prefill_tps", "1230.5"},
		{"prefill_tps", "1,230.5", "prefill_tps", "1230.5"},
		{"prefill_tps", "1'230.5", "prefill_tps", "1230.5"},
		{"prefill_tps", "1 230.5", "prefill_tps", "1230.5"},
		{"prefill_tps", "1.2305e3", "prefill_tps", "1230.5"},
		{"prefill_tps", "~1230.5", "prefill_tps", "1230.5"},
		{"prefill_tps", "1230.5 ± 4.25", "prefill_tps,prefill_tps_sd", "1230.5,4.25"},
		{"prefill_tps", "N/A", "prefill_tps", ""},
		{"prefill_tps", "[Not Supported]", "fields.prefill_tps", ""},
		{"prompt_tokens", "8,192", "prompt_tokens", "8192"},
		{"ttft", "118ms", "ttft_s", "0.118"},
		{"ttft", "118,5 ms", "ttft_s", "0.1185"},
		{"ttft", "52.9 µs", "ttft_s", "0.0000529"},
		{"load_time", "1m30s", "load_s", "90"},
		{"vram", "1.5 GiB", "memory_bytes", "1610612736"},
		{"gpu_util", "85%", "gpu_util", "0.85"},
		{"offset", "−3.5", "offset", "-3.5"},
		{"order", "1234567890123456789", "order", "1234567890123456789"},
		{"order", "007", "order", "007"},
		{"host", "192.168.100.200", "host", "192.168.100.200"},
		{"level", "ERRO", "level", "error"},
		{"level", "FTL", "level", "error"},
		{"level", "wrn", "level", "warning"},
	} {
		for container, layout := range containers {
			rows := record.All(logtest.Read(t, fmt.Sprintf(layout, c.name, c.cell)))
			if rows.Len() == 0 {
				t.Errorf("%s: %s in %s gave no record", c.name, c.cell, container)
			} else if got := celltest.Cells(rows.Slice(rows.Len()-1, rows.Len()), c.fields); got != c.want {
				t.Errorf("%s: %s in %s gave %q, want %q", c.name, c.cell, container, got, c.want)
			}
		}
	}
}

func TestBareJSONIntegersKeepEveryDigit(t *testing.T) {
	log := ""
	for last := range 4 {
		log += fmt.Sprintf(`{"order": 123456789012345678%d}`+"\n", last)
	}
	const want = "1234567890123456780; 1234567890123456781; 1234567890123456782; 1234567890123456783"
	if got := celltest.Cells(record.All(logtest.Read(t, log)), "order"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARecordCitesTheLinesOfItsValues(t *testing.T) {
	for log, want := range map[string]string{
		"TTFT: 118 ms\nDecode: 40 tok/s\n\nThat is all.\n":                        "[1 2]",
		"ttft=118ms\ndecode_tps=40\nThat is all.\n":                               "[1 2]",
		"[\n{\n\"ttft_s\": 1,\n\"decode_tps\": 40\n},\n{\"ttft_s\": 2}\n]\n":      "[2 3 4]",
		"ttft_s;decode_tps\n1,234;40\n2,5;41\n":                                   "[2]",
		"Metric,Value\nTTFT (ms),118\nDecode tok/s,40\n\nThat is all, for now.\n": "[2 3]",
	} {
		if got := fmt.Sprint(record.All(logtest.Read(t, log)).At(0).Lines()); got != want {
			t.Errorf("the first record of %q cites %s, want %s", log, got, want)
		}
	}
}
