// Readers times ingest.Read on one core, for each log in the tar archive on its standard input,
// and prints its name and the megabytes a second. The same program runs natively and in a browser.
package main

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"time"

	"tokscope/parse/ingest"
)

const repeats = 3 // the best counts, since the first also compiles and grows the heap

func main() {
	runtime.GOMAXPROCS(1)
	archive := tar.NewReader(bufio.NewReaderSize(os.Stdin, 1<<20))
	for {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		data := make([]byte, entry.Size)
		if _, err := io.ReadFull(archive, data); err != nil {
			log.Fatal(err)
		}
		best := 0.0
		for range repeats {
			start := time.Now()
			if _, err := ingest.Read(context.Background(), entry.Name, bytes.NewReader(data), ingest.Options{}); err != nil {
				log.Fatal(err)
			}
			best = max(best, float64(len(data))/1e6/time.Since(start).Seconds())
		}
		fmt.Printf("%s\t%.0f\n", entry.Name, best)
	}
}
