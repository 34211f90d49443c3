package tabular_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/celltest"
)

func tableRows(table *record.Table) record.Rows {
	return record.All(table).Where(func(r record.Row) bool { return r.Format() == "table" })
}

type example struct{ name, log, fields, want, problem string }

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			table := logtest.Read(t, e.log)
			if got := celltest.Cells(tableRows(table), e.fields); got != e.want {
				t.Errorf("%s:\n got %s\nwant %s", e.fields, got, e.want)
			}
			named := slices.ContainsFunc(table.Problems, func(p record.Problem) bool { return strings.Contains(p.Message, e.problem) })
			if named != (e.problem != "") {
				t.Errorf("problems are %v, want %q", table.Problems, e.problem)
			}
		})
	}
}

func TestLayouts(t *testing.T) {
	const fields, want = "model,prompt_tokens,decode_tps", "heron,1024,41.5; wren,2048,130.25"
	var examples []example
	for name, log := range map[string]string{
		"commas":         "model,prompt_tokens,decode_tps\nheron,1024,41.5\nwren,2048,130.25\n",
		"padded":         "model, prompt_tokens, decode_tps\nheron, 1024, 41.5\nwren, 2048, 130.25\n",
		"tabs":           "model\tprompt tokens\tdecode tps\nheron\t1024\t41.5\nwren\t2048\t130.25\n",
		"semicolons":     "sep=;\nmodel;prompt_tokens;decode_tps\nheron;1.024;41,5\nwren;2.048;130,25\n",
		"quoted":         "\"model\",\"prompt_tokens\",\"decode_tps\"\n\"heron\",\"1,024\",\"41.5\"\n\"wren\",\"2,048\",\"130.25\"\n",
		"spaced groups":  "model;prompt_tokens;decode_tps\nheron;1 024;41,5\nwren;2'048;130,25\n",
		"title":          "Results,,\n,,\nmodel,prompt_tokens,decode_tps\n,,\nheron,1024,41.5\n\nwren,2048,130.25\n,,\n",
		"trailing comma": "model,prompt_tokens,decode_tps\nheron,1024,41.5,\nwren,2048,130.25,\n",
		"bars":           "model|prompt_tokens|decode_tps\nheron|1024|41.5\nwren|2048|130.25\n",
		"markdown":       "| model | prompt_tokens | decode_tps |\n|-|-:|-|\n| `heron` | 1024 | **41.5** |\n| wren | 2048 | 130.25 |\n",
		"markdown link":  "| model | prompt_tokens | decode_tps |\n|-|-:|-|\n| [heron](https://example.com/1) | 1024 | 41.5 |\n| wren | 2048 | 130.25 |\n",
		"no outer bars":  "model | prompt_tokens | decode_tps\n--- | --- | ---\nheron | 1024 | 41.5\nwren | 2048 | 130.25\n",
		"grid":           "+--+--+--+\n| model | prompt_tokens | decode_tps |\n+==+==+==+\n| heron | 1024 | 41.5 |\n+--+--+--+\n| wren | 2048 | 130.25 |\n+--+--+--+\n",
		"database":       " model | prompt_tokens | decode_tps\n-------+---------------+-----------\n heron |          1024 |       41.5\n wren  |          2048 |     130.25\n(2 rows)\n",
		"aligned":        "Model   Prompt tokens   Decode tok/s\nheron            1024           41.5\nwren             2048         130.25\n",
		"data frame":     "   model  prompt_tokens  decode_tps\n0  heron           1024       41.50\n1   wren           2048      130.25\n",
		"collapsed":      "Model prompt_tokens Decode (tok/s)\nheron 1024 41.5\nwren 2048 130.25\n",
		"loose units":    "model prompt_tokens decode\nheron 1024 41.5 ± 0.5 tok/s\nwren 2048 130.25 tok/s\n",
		"declared":       "# made by bench.sh\n# gpu=A driver=1\n# columns: model prompt_tokens decode_tps\nheron 1024 41.5\nwren 2048 130.25\n",
		"commented":      "# model,prompt_tokens,decode_tps\nheron,1024,41.5\nwren,2048,130.25\n",
		"stray lines":    "model,prompt_tokens,decode_tps\nheron,1024,41.5\nloading wren, please wait, it is large\nwren,2048,130.25\n",
		"header again":   "model,prompt_tokens,decode_tps\nheron,1024,41.5\nmodel,prompt_tokens,decode_tps\nwren,2048,130.25\n",
		"two tables":     "model,prompt_tokens,decode_tps\nheron,1024,41.5\n\ndecode_tps,model,prompt_tokens\n130.25,wren,2048\n",
		"line breaks":    "model,reply,prompt_tokens,decode_tps\nheron,\"one,\n\ntwo=2 \"\"x\"\"\",1024,41.5\nwren,three,2048,130.25\n",
		"CI prefixes":    "2026-03-14T09:00:00.1234567Z model,prompt_tokens,decode_tps\n2026-03-14T09:00:01.1234567Z heron,1024,41.5\n2026-03-14T09:00:02.1234567Z wren,2048,130.25\n",
	} {
		examples = append(examples, example{name, log, fields, want, ""})
	}
	check(t, examples)
}

func TestShapes(t *testing.T) {
	check(t, []example{
		{"no header", "1777517966,1, 124.5\n1777517968,1, 130.5\n1777517971,1, 99.5\n", "time_s,column3", "0,124.5; 2,130.5; 5,99.5", ""},
		{"only numbers", "1 0.5\n2 0.25\n3 0.125\n", "column1,column2", "1,0.5; 2,0.25; 3,0.125", ""},
		{"repeated name", "n,ms,ms\n1,2,3\n4,5,6\n", "ms,ms #2", "2,3; 5,6", ""},
		{"only text", "owner,team,site\nada,core,north\nbo,web,south\ncy,web,east\n", "team", "core; web; web", ""},
		{"gap in a column", "Model     Limit   Decode tok/s   TTFT (ms)\nHeron 7B    250           61.5        88.5\nHeron 7B    300                       84.0\n",
			"model,Limit,decode_tps", "Heron 7B,250,61.5; Heron 7B,300,", ""},
		{"drawn", logtest.Sample(t, "tabular/synthetic-drawn.txt"), "model,decode_tps,ttft_s,prefill_tps,power_w",
			"Heron 7B,61.5,0.0885,,; Wren 2B mini,180.2,0.0315,,; heron-7b,61.5,,1820.5,; wren-2b,180.2,,6044,; ,,,,41.5; ,,,,248", ""},
		{"headings", logtest.Sample(t, "tabular/synthetic-results.md"), "heading,ttft_s,decode_tps_sd", "Laptop,0.118,0.4; Laptop,1.25,1.5; Desktop,0.0615,; Desktop,,", ""},
		{"names with spaces", "Model ttft_ms decode_tps\nHeron 7B chat 88 61.5\nWren 2B 31 180.5\n", "model,decode_tps", "Heron 7B chat,61.5; Wren 2B,180.5", ""},
		{"time before a space", "time                 power_w  temp_c\n2026-03-14 09:00:00  41.5     50\n2026-03-14 09:00:05  248.5    61\n", "time_s,power_w", "0,41.5; 5,248.5", ""},
		{"summary row", "run,ttft_ms,decode_tps\n1,10,40\n2,12,42\nmean,11,41\n", "kind,decode_tps", "request,40; request,42; summary,41", ""},
		{"a name that ends as a statistic", "model,ttft_ms,decode_tps\nHeron Max,10,40\n", "kind", "request", ""},
		{"summary title", "=====\nSUMMARY\n=====\nmodel   ttft_ms   decode_tps\n-----\nheron        10           40\n", "kind,heading", "summary,SUMMARY", ""},
		{"failed row", "model,ttft_ms,decode_tps\nheron,10,40\nwren,OOM,OOM\nkite,12,42\n", "model,status,decode_tps", "heron,ok,40; wren,failed,; kite,ok,42", ""},
		{"a word for a figure", "model,ttft_ms,decode_tps\nheron,10,40\nwren,11,slow\nkite,12,42\n", "decode_tps", "40; ; 42", `"slow" is not a number`},
		{"a row of units", "model,ttft,decode\n,ms,tok/s\nheron,10,40\n", "ttft_s,decode_tps", "0.01,40", ""},
		{"a row for each quantity", "| Metric | Value |\n|---|---|\n| TTFT | 120 ms |\n| Decode speed | 41.5 tok/s |\n", "ttft_s,decode_tps", "0.12,41.5", ""},
		{"a column for each case", "| Metric | Old | New | Change |\n|---|---|---|---|\n| TTFT (ms) | 120 | 60 | -50% |\n| Decode tok/s | 40 | 50 | 25% |\n",
			"column,ttft_s,decode_tps", "Old,0.12,40; New,0.06,50", ""},
	})
}

func TestDamagedRows(t *testing.T) {
	const header = "model,ttft_ms,decode_tps,output_tokens\nheron,10,41.5,128\n"
	check(t, []example{
		{"cells missing", header + "wren,12,13", "ttft_s,decode_tps", "0.01,41.5; 0.012,", "cut off"},
		{"open quote", header + "wren,12,130.5,\"12", "decode_tps,output_tokens", "41.5,128; 130.5,", "cut off"},
		{"quote never closed", header + "wren,12,\"a\nb\",1,2,3,\"c\n", "ttft_s", "0.01; 0.012", "never closed"},
		{"no closing bar", "| ttft_ms | decode_tps |\n|--|--|\n| 10 | 41.5 |\n| 12 | 13", "ttft_s,decode_tps", "0.01,41.5; 0.012,", "cut off"},
		{"first row has no closing bar", "| ttft_ms | decode_tps |\n|--|--|\n| 12 | 13", "decode_tps", "", "cut off"},
		{"within the last cell", "n,w\n" + strings.Repeat("1,61.25\n", 60) + "2,6", "w", strings.Repeat("61.25; ", 60), "cut off"},
		{"cut after a tab", "model\tttft_ms\tdecode_tps\tn\nheron\t10\t41.5\t1\nwren\t12\t13", "decode_tps", "41.5; ", "cut off"},
		{"cells to spare", header + "wren,12,130,5,128\n", "decode_tps", "41.5", "5 cells"},
		{"collapsed with a gap", "Model Limit Decode tok/s TTFT (ms)\nHeron 7B 250 61.5 88.5\nWren 2B 250 99.5 40.5\nHeron 7B 300 84.0\n", "decode_tps", "61.5; 99.5", "4 cells"},
		{"collapsed and short", "n ttft_ms decode_tps\n1 10 41.5\n2 11 42.5\n3 43.5\n", "decode_tps", "41.5; 42.5", "2 cells"},
	})
}

func TestAmbiguousSpellings(t *testing.T) {
	late := "when;size\n" + strings.Repeat("01/02/2024;1.500\n", 40) + "13/02/2024;2.5\n"
	check(t, []example{
		{"point or thousands", "name;size\na;1.234\nb;2.345\n", "size", "1234; 2345", `"size", 1.234 is ambiguous`},
		{"comma or thousands", "name\tsize\na\t1,234\nb\t2,345\n", "size", "1234; 2345", "1,234 is ambiguous"},
		{"commas part the cells", "name,size\na,1.234\nb,2.345\n", "size", "1.234; 2.345", ""},
		{"settled by a leading zero", "name;size\na;1,234\nb;0,345\n", "size", "1.234; 0.345", ""},
		{"settled far below", late, "size", strings.Repeat("1.5; ", 40) + "2.5", ""},
		{"day first", "date,n\n01/02/2024,1\n13/02/2024,2\n", "time_s,date", "0,2024-02-01; 1036800,2024-02-13", ""},
		{"month first", "time,n\n1/2/2024 11:30 AM,1\n1/13/2024 1:30 PM,2\n", "time_s", "0; 957600", ""},
		{"count of days", "date,n\n46095.375,1\n46095.5,2\n", "time_s,date", "0,2026-03-14 09:00:00; 10800,2026-03-14 12:00:00", "count of days"},
		{"day or month", "date,n\n01/02/2024,1\n02/02/2024,2\n", "time_s", "0; 86400", "01/02/2024 was read as 1 February 2024, but may be 2 January 2024"},
		{"addresses and versions", "host;v;w\n192.168.100.200;1.2.3;1,5\n", "host,v,w", "192.168.100.200,1.2.3,1.5", ""},
	})
}

var notTables = []string{
	"Placed a tab at (-0.30, 0.35, 0)\nPlaced a tab at (0.00, 0.35, 0)\nPlaced a tab at (0.30, 0.35, 0)\n",
	"Hello, world\nThanks, that works\nSee you, bye\nWell, maybe\n",
	"Starting the training run\nstep 1 loss 0.9\nstep 2 loss 0.8\nstep 3 loss 0.7\n",
	"Training has now begun\nepoch 1 loss 0.9\nepoch 2 loss 0.8\nepoch 3 loss 0.7\n",
	"Loading  model  weights  now\nstep  1  loss  0.9\nstep  2  loss  0.8\nstep  3  loss  0.7\n",
	"Here are my results, roughly\nI got 12, then 14\nand later 15, or so\n",
	"Server ready, waiting\nrequest served, 12 ms\nrequest served, 14 ms\nrequest served, 11 ms\n",
	"Server is ready\nworker 1 started\nworker 2 started\nworker 3 started\n",
	"Notes\n-----\nWe ran 3 tests\nand 2 passed\n",
	"Release notes\n=============\nVersion 2\nis out\n",
	"<|im_start|>user\nHello<|im_end|>\n<|im_start|>assistant\nHi<|im_end|>\n<|im_start|>user\n",
	"  0%|          | 0/100 [00:00<?, ?it/s]\n  1%|          | 1/100 [00:01<02:43,  1.65s/it]\n  2%|▏         | 2/100 [00:02<02:43,  1.65s/it]\n",
	"20260314-09:00:00:606|Pedometer|3001|steps 3579\n20260314-09:00:01:606|Pedometer|3001|steps 3580\n20260314-09:00:02:606|Screen|3001|on\n",
	"2026-03-14 09:00:00, Info  Setup  loaded 3, 4\n2026-03-14 09:00:01, Info  Setup  loaded 5, 6\n2026-03-14 09:00:02, Info  Setup  loaded 7, 8\n",
	"2026-03-14 09:00:00 | INFO | app | ready\n2026-03-14 09:00:01 | INFO | app | 12\n2026-03-14 09:00:02 | INFO | app | 13\n",
	"2026-03-14T09:00:00Z\tINFO\tmain\tready\n2026-03-14T09:00:01Z\tINFO\tmain\tserved\n2026-03-14T09:00:02Z\tWARN\tmain\tslow\n",
	"for (i = 0; i < n; i++) {\nfor (j = 0; j < 3; j++) {\nfor (k = 0; k < 4; k++) {\n",
}

func TestProseAndLogsAreNotTables(t *testing.T) {
	for _, log := range notTables {
		if table := logtest.Read(t, log); tableRows(table).Len() > 0 {
			t.Errorf("%q was read as a table:\n%s", log, logtest.JSONL(tableRows(table)))
		}
	}
}

func FuzzTables(f *testing.F) {
	for _, name := range []string{"runs.csv", "results.md", "drawn.txt"} {
		f.Add(logtest.Sample(f, "tabular/synthetic-"+name))
	}
	f.Add("Metric;a;unit\nttft;1.234;ms\ndecode tps;\"1,5\n\";01/02/24\n# a b\n# c d\n1 2\n")
	f.Fuzz(func(t *testing.T, log string) {
		table := logtest.Read(t, log)
		for r := range tableRows(table).All() {
			if r.Line() < 1 || r.Line() > table.Lines {
				t.Fatalf("a row is on line %d of %d", r.Line(), table.Lines)
			}
		}
	})
}

func BenchmarkTables(b *testing.B) {
	for _, layout := range []struct{ name, header, row string }{
		{"csv", "model,run,prompt_tokens,ttft_ms,decode_tps\n", "heron-7b,%d,1024,%d.5,41.%02d\n"},
		{"quoted csv", "model,run,prompt_tokens,ttft_ms,decode_tps,peak\n", `"heron-7b","%d","1024","%d.5","41.%02d","0.7GB"` + "\n"},
		{"markdown", "| model | run | prompt_tokens | ttft_ms | decode_tps |\n|-|-|-|-|-|\n", "| heron-7b | %6d | 1024 | %4d.5 | 41.%02d |\n"},
		{"aligned", "model      run  prompt_tokens  ttft_ms  decode_tps\n", "heron-7b  %6d  1024  %4d.5  41.%02d\n"},
	} {
		log := []byte(layout.header)
		for i := range 50_000 {
			log = fmt.Appendf(log, layout.row, i, 100+i%900, i%100)
		}
		b.Run(layout.name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				logtest.Read(b, string(log))
			}
		})
	}
}
