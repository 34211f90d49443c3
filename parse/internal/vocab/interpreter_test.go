package vocab

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

// read interprets rows written as "name=cell|name=cell|bare words".
func read(meanings map[string]string, rows ...string) *record.Table {
	sink := &format.Sink{Builder: record.NewBuilder("test"), Meanings: meanings}
	in := New(sink, "test")
	for i, row := range rows {
		in.Begin(i + 1)
		for item := range strings.SplitSeq(row, "|") {
			if name, cell, ok := strings.Cut(item, "="); ok {
				in.CellText(in.Column(name), cell)
			} else {
				in.Words([]byte(item))
			}
		}
		in.Add(in.End())
	}
	in.Close()
	return sink.Finish()
}

// check compares the table's last row with "name=value" terms, where no value means absent.
func check(t *testing.T, table *record.Table, want string) {
	t.Helper()
	row := record.All(table).At(table.Len() - 1)
	for term := range strings.FieldsSeq(want) {
		name, value, _ := strings.Cut(term, "=")
		got := record.Col(name).Of(row)
		if f, ok := record.FieldNamed(name); ok {
			got = f.Printed(row.Value(f))
		}
		if got.String() != value {
			t.Errorf("%s is %q, want %q", name, got, value)
		}
	}
}

func TestRows(t *testing.T) {
	// Rows are separated by semicolons, and the last is checked.
	for rows, want := range map[string]string{
		"ttft=118ms|decode=19.096 tok/s|peak=4.18GB":                       "kind=request ttft_s=0.118 decode_tps=19.096 memory_bytes=4180000000 fields.ttft=118",
		"ttft=118ms;ttft=1.2s":                                             "ttft_s=1.2 fields.ttft=1200",
		"decode_tps=**12.3 ± 0.4**":                                        "kind=summary decode_tps=12.3 decode_tps_sd=0.4",
		"eval_count=200|total_duration=1m30.5s|model=135m":                 "total_s=90.5 model=135m",
		"prompt_tokens=1,024|prefill_tps=1,206.5":                          "prompt_tokens=1024 prefill_tps=1206.5",
		"ttft_s=0,25|prefill_tps=1.206,5|decode_tps=19,096":                "ttft_s=0.25 prefill_tps=1206.5 decode_tps=19.096",
		"decode_tps=9.5|gpus=0,1|size=7B|id=007|ver=1.10":                  "gpus=0,1 size=7B id=007 ver=1.10",
		"decode_tps=n/a|ttft_ms=-1|prefill_tps=900":                        "decode_tps= ttft_s= prefill_tps=900",
		"Median|decode_tps=71.5|runs=3":                                    "kind=summary decode_tps=71.5 decode_tps_median=71.5 runs=3",
		"ttft_p50_ms=80|ttft_p99_ms=200":                                   "kind=summary ttft_s= ttft_s_median=0.08 ttft_s_p99=0.2",
		"decode_tps=50|mean_itl_ms=20|avg_power_w=200":                     "kind=request itl_s=0.02 power_w=200",
		"req=108|tokens=21600|agg_tps=72.1|pwr_W=511":                      "kind=summary runs=108 output_tokens= output_throughput=72.1",
		"users=16|gen_throughput=500":                                      "kind=summary output_throughput=500 decode_tps=",
		"gen_tokens=128|decode_steps=127|decode_ms=1000":                   "output_tokens=128 decode_tps=127",
		"tokens=4000|ttft_s=4|prefill_tps=1000":                            "prompt_tokens=4000 output_tokens=",
		"phase=prefill|tokens=500|time=0.5s|tps=1000":                      "prompt_tokens=500 prefill_s=0.5 prefill_tps=1000 total_s=",
		"model=m|tps=45":                                                   "kind=row decode_tps=",
		"tokens=100|ttft_s=0.5|total_s=2.5|tps=50":                         "decode_tps=50 overall_tps=",
		"tokens=100|ttft_s=0.5|total_s=2.5|tps=40":                         "decode_tps= overall_tps=40",
		"ttft=99|decode_tps=40":                                            "kind=request ttft_s=",
		"ttft=0.25|decode_tps=40;ttft=31|decode_tps=40":                    "ttft_s=31",
		"ttft=250|total_s=3|decode_tps=40":                                 "ttft_s=0.25",
		"gen_tokens=100|decode_tps=50|latency=2300|ttft=300":               "total_s=2.3 ttft_s=0.3",
		"eval_count=100|eval_duration=2000000000|model=m":                  "decode_s=2 decode_tps=50",
		"decode_tps=40|wall=250":                                           "total_s=250",
		"decode_tps=40|temperature=0.7|memory_gb=64|load=2":                "temp_c= memory_bytes= load_s=",
		"duration=12ms|tokens=4|path=/a":                                   "kind=row total_s= output_tokens=",
		"loss=2.1|tokens=4096|tokens_per_sec=9000":                         "kind=row output_tokens=",
		"elapsed_s=10|power_w=45|gpu_util=96|gpu=1":                        "kind=sample time_s=10 gpu_util=0.96 series=1 total_s=",
		"power_w=45|gpu_util=0;power_w=45|gpu_util=1":                      "gpu_util=0.01",
		"power_w=45|gpu_util=0.5;power_w=45|gpu_util=1":                    "gpu_util=1",
		"pp=812.3|tg=41.2":                                                 "prefill_tps=812.3 decode_tps=41.2",
		"pp=512|tg=128|ttft_s=1":                                           "prefill_tps= decode_tps=",
		"latency_mean=4.1|latency_p50=4|ttft_s=1":                          "total_s=4.1 total_s_median=4",
		"phase=decode|tok_s=40;tokens=512|tok_s=1000":                      "decode_tps=",
		"skip_softmax|label=total recall|test=error handling|decode_tps=9": "kind=request role=measured status=ok",
		"SKIP_BUSY|decode_tps=9":                                           "role=discarded",
		"status=error: no room|decode_tps=9":                               "status=failed",
		"Max of 5 runs|decode_tps=9":                                       "kind=summary decode_tps= decode_tps_max=9",
		"WARM|decode_tps=9":                                                "role=warmup",
		"cold|decode_tps=9;warm|decode_tps=9":                              "role=measured",
		"after warm-up|decode_tps=9":                                       "role=measured",
		"Apple M4 Max|decode_tps=9":                                        "kind=request",
		"is_warmup=1|decode_tps=9":                                         "role=warmup",
		"warmup=3|decode_tps=9":                                            "role=measured",
		"valid=false|decode_tps=9":                                         "role=discarded",
		"rc=0|decode_tps=9;rc=137|decode_tps=9":                            "status=failed",
		"decode_tps=9;run=2|status=aborted":                                "kind=request status=cancelled",
		"decode_tps=9;cooldown|secs=30":                                    "kind=event topic=wait level=info",
		"level=WARN|msg=slow":                                              "kind=event level=warning message=slow",
		"date=2026-03-01|time=10:00:30|decode_tps=9":                       "time=2026-03-01T10:00:30Z",
		"ts=1772359203500|decode_tps=9":                                    "time=2026-03-01T10:00:03.5Z",
		"when=25/03/2026 10:00|decode_tps=9":                               "time=2026-03-25T10:00:00Z",
	} {
		t.Run(rows, func(t *testing.T) { check(t, read(nil, strings.Split(rows, ";")...), want) })
	}
}

func TestCorrections(t *testing.T) {
	for _, c := range []struct{ meanings, row, want string }{
		{"tps=decode_tps", "model=m|tps=45", "kind=request decode_tps=45"},
		{"ttft=:ms", "ttft=1.5|decode_tps=9", "ttft_s=0.0015"},
		{"prefill=:tok/s", "prefill=900", "prefill_tps=900"},
		{"lag=ttft_s:ms", "lag=250|ttft_s=9", "ttft_s=0.25"},
		{"lag=ttft_s_p95", "lag=2", "kind=summary ttft_s_p95=2"},
		{"decode_tps=none model=none", "decode_tps=9|model=m", "kind=row decode_tps= model= fields.decode_tps=9"},
		{"Repo=model", "Repo=7|decode_tps=9", "model=7"},
		{"n=prompt_tokens", "n=512", "kind=request prompt_tokens=512"},
		{"column1=time column2=memory_bytes:MiB column3=power_w", "column1=2026/08/15 23:50:07|column2=2|column3=22.5",
			"kind=sample time=2026-08-15T23:50:07Z memory_bytes=2097152 power_w=22.5"},
		{"column1=time_s:ms column2=temp_c", "column1=1500|column2=5", "kind=sample time_s=1.5 temp_c=5"},
	} {
		t.Run(c.meanings, func(t *testing.T) {
			meanings := map[string]string{}
			for term := range strings.FieldsSeq(c.meanings) {
				name, meaning, _ := strings.Cut(term, "=")
				meanings[name] = meaning
			}
			table := read(meanings, c.row, c.row)
			check(t, table, c.want)
			for _, m := range table.Meanings {
				if _, corrected := meanings[m.Name]; m.ByUser != corrected {
					t.Errorf("%s: ByUser is %v", m.Name, m.ByUser)
				}
			}
		})
	}
}

func TestExplanations(t *testing.T) {
	table := read(nil, "ttft_ms=80|tps=40|max_tokens=9|cold_ttft_s=2|gen_time=900|seed=1|model=m")
	want := []record.Meaning{
		{Name: "ttft_ms", Field: "ttft_s", Unit: "ms", Reason: "by its name"},
		{Name: "tps", Unit: "tok/s", Reason: "a speed, but the name does not say whether of decode, of prefill or of all streams"},
		{Name: "max_tokens", Reason: "a limit or a setting, not a measurement"},
		{Name: "cold_ttft_s", Unit: "s", Reason: "another name in its rows is taken as ttft_s"},
		{Name: "gen_time", Reason: "no unit is given: it could be seconds or milliseconds", Doubt: record.WhichUnit},
		{Name: "seed"},
		{Name: "model", Field: "model", Reason: "by its name"},
	}
	if len(table.Meanings) != len(want) {
		t.Fatalf("got %+v", table.Meanings)
	}
	for i, m := range table.Meanings {
		if len(m.Samples) != 1 {
			t.Errorf("%s has the samples %q", m.Name, m.Samples)
		}
		m.Samples = nil
		if !reflect.DeepEqual(m, want[i]) {
			t.Errorf("got %+v, want %+v", m, want[i])
		}
	}
}

func TestAmbiguityIsReported(t *testing.T) {
	for row, want := range map[string]string{
		"decode_tps=19,096":            "decimal comma or a thousands separator",
		"date=01/02/2026|decode_tps=9": "Day and month are ambiguous",
	} {
		if problems := read(nil, row).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
			t.Errorf("%s: got %+v", row, problems)
		}
	}
}

// A row of a shape seen before takes a short cut, which must give what the long way does.
func TestARowReadsTheSameAfterOthers(t *testing.T) {
	cell := rapid.SampledFrom([]string{"0", "1", "8", "-1", "2.5", "3 ± 1", "x"})
	row := rapid.Custom(func(t *rapid.T) string {
		text := rapid.SampledFrom([]string{"RUN", "mean", "WARM", "x"}).Draw(t, "tag")
		for _, name := range []string{"users", "gen_throughput", "tokens", "runs", "prefill_tps"} {
			text += "|" + name + "=" + cell.Draw(t, name)
		}
		return text
	})
	last := func(rows ...string) string {
		table := read(nil, rows...)
		var enc record.Encoder
		text := string(enc.Append(nil, record.All(table).At(len(rows)-1)))
		ours, _, _ := strings.Cut(text, `"fields"`)
		return strings.Replace(ours, `"line":`+strconv.Itoa(len(rows)), "", 1)
	}
	for seed := range 300 {
		first, second := "RUN|users=8|gen_throughput=8|tokens=8|runs=8|prefill_tps=8", row.Example(seed)
		if got, want := last(first, row.Example(seed+1), second), last(second); got != want {
			t.Fatalf("%s:\n got %s\nwant %s", second, got, want)
		}
	}
}

func FuzzRow(f *testing.F) {
	f.Add("TTFT (ms)=1,234.5 ± 3%|İx=1m3s|ts=1e9|warm-up", "ttft_s:ms")
	f.Fuzz(func(t *testing.T, row, meaning string) {
		if n := read(map[string]string{"x": meaning}, row, row).Len(); n != 2 {
			t.Errorf("%d records from two rows", n)
		}
	})
}
