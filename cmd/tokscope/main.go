// Tokscope prints the records of a log.
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"tokscope/internal/record"
	"tokscope/internal/text"
	"tokscope/parse"
)

func main() {
	name := os.Args[len(os.Args)-1]
	data, err := os.ReadFile(name)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	t, err := parse.Read(context.Background(), name, text.NewSource(bytes.NewReader(data)), parse.Options{})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	var enc record.Encoder
	for r := range record.All(t).All() {
		fmt.Printf("%s\n", enc.Append(nil, r))
	}
}
