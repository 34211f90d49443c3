package parse_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"strings"

	"tokscope/parse"
)

func Example() {
	const bench = `
| model         |     size | params | backend | ngl |  test |           t/s |
| ------------- | -------: | -----: | ------- | --: | ----: | ------------: |
| llama 8B Q4_0 | 4.33 GiB | 8.03 B | CUDA    |  99 | pp512 | 2400.10 ± 9.5 |
| llama 8B Q4_0 | 4.33 GiB | 8.03 B | CUDA    |  99 | tg128 |   61.25 ± 0.2 |
`
	read, err := parse.Read(context.Background(), "bench.md", strings.NewReader(bench), parse.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for r := range read.Records() {
		if speed, ok := r.Number("decode_tps"); ok {
			fmt.Printf("line %d (%s): %s decodes at %g tok/s\n", r.Line(), r.Format(), r.Text("model"), speed)
		}
	}
	// Output: line 5 (llama-bench): llama 8B Q4_0 decodes at 61.25 tok/s
}

func ExampleWriter() {
	w, err := parse.NewWriter("runs.log", parse.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, piece := range []string{"run=1 decode_tps=41.5\nrun=2 deco", "de_tps=39.8\n"} {
		if _, err := io.WriteString(w, piece); err != nil {
			log.Fatal(err)
		}
		soFar, err := w.Snapshot(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		var speeds []string
		for r := range soFar.Records() {
			speeds = append(speeds, r.Text("decode_tps"))
		}
		fmt.Println(speeds)
	}
	// Output:
	// [41.5]
	// [41.5 39.8]
}
