// Package logtest helps tests to read logs and to compare output with golden files.
package logtest

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokscope/internal/model/record"
	"tokscope/parse"
	"tokscope/parse/ingest"
)

// Read returns the records of a log, as the source "test.log".
func Read(t testing.TB, log string) *record.Table {
	t.Helper()
	return ReadAs(t, "test.log", log, parse.Options{})
}

// ReadAs is Read with a source name and options.
func ReadAs(t testing.TB, name, log string, opts parse.Options) *record.Table {
	t.Helper()
	return ReadWith(t, name, log, ingest.Options{Format: opts.Format, Meanings: opts.Meanings})
}

// ReadWith is ReadAs with the options that only tests and the engine have.
func ReadWith(t testing.TB, name, log string, opts ingest.Options) *record.Table {
	t.Helper()
	read, err := ingest.Read(context.Background(), name, strings.NewReader(log), opts)
	if err != nil {
		t.Fatalf("reading %s: %v", name, err)
	}
	return read.Table
}

// Rows returns every record of a log.
func Rows(t testing.TB, log string) record.Rows {
	t.Helper()
	return record.All(Read(t, log))
}

// Root returns the project's top folder.
func Root() string { return root }

// root is found before any test can change the working directory.
var root = findRoot()

func findRoot() string {
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	return "."
}

// Samples returns the name of every sample, as FAMILY/FILE under testdata/samples.
func Samples(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(Root(), "testdata", "samples", "*", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples found: %v", err)
	}
	for i, path := range paths {
		paths[i] = filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
	}
	return paths
}

// Sample returns the text of a sample, named as FAMILY/FILE.
func Sample(t testing.TB, name string) string {
	t.Helper()
	b, err := os.ReadFile(filepath.Join(Root(), "testdata", "samples", filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return string(b)
}

// JSONL returns records as the command prints them.
func JSONL(rows record.Rows) []byte {
	var b []byte
	var enc record.Encoder
	for r := range rows.All() {
		b = append(enc.Append(b, r), '\n')
	}
	return b
}

// Golden fails unless got equals the file at path. With UPDATE=1 in the environment it writes the file.
func Golden(t testing.TB, path string, got []byte) {
	t.Helper()
	if os.Getenv("UPDATE") != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v (UPDATE=1 writes it)", err)
	}
	if !bytes.Equal(got, want) {
		line, g, w := FirstDifference(got, want)
		t.Errorf("%s differs at line %d (UPDATE=1 rewrites it):\n got %s\nwant %s", path, line, g, w)
	}
}

// FirstDifference returns the first line that differs between a and b, with its number.
func FirstDifference(a, b []byte) (line int, inA, inB []byte) {
	for line = 1; len(a) > 0 || len(b) > 0; line++ {
		inA, a, _ = bytes.Cut(a, []byte("\n"))
		inB, b, _ = bytes.Cut(b, []byte("\n"))
		if !bytes.Equal(inA, inB) {
			break
		}
	}
	return line, inA, inB
}
