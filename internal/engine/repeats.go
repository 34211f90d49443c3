package engine

import (
	"bytes"
	"hash/crc32"
	"io"
	"reflect"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/parse/ingest"
)

// A repeat is a source with the same text as one that was added before it. It is listed, but not counted.
type repeat struct {
	name string
	of   *source
	blob text.Blob
}

func (r repeat) info() doc.Source {
	message := "This log is the same as " + r.of.table.Source + ", so it is not counted again."
	return doc.Source{
		Name: r.name, Size: r.of.info.Size, Lines: r.of.info.Lines, Formats: r.of.info.Formats,
		Problems: []record.Problem{{Message: message, Count: 1}},
	}
}

// A fingerprint is equal for equal texts, and seldom for others.
type fingerprint struct {
	size       int64
	start, end uint32
}

func fingerprintOf(blob text.Blob) fingerprint {
	const sampled = 4 << 10
	sample := make([]byte, min(blob.Size(), sampled))
	sum := func(offset int64) uint32 {
		n, _ := blob.ReadAt(sample, offset) // reading the source reports a failure
		return crc32.ChecksumIEEE(sample[:n])
	}
	return fingerprint{blob.Size(), sum(0), sum(blob.Size() - int64(len(sample)))}
}

// original returns the source of another name that s would repeat, or nil.
func (e *Engine) original(name string, s *source, blob text.Blob) *source {
	if e.KeepRepeats {
		return nil
	}
	for _, other := range e.alike[s.fingerprint] {
		if other.table.Source != name &&
			reflect.DeepEqual(other.reading, s.reading) && sameText(other.text.Blob(), blob) {
			return other
		}
	}
	return nil
}

// sameText reports whether two blobs of one size can be read, and are equal.
func sameText(a, b text.Blob) bool {
	size := min(a.Size(), 1<<20)
	inA, inB := make([]byte, size), make([]byte, size)
	for offset := int64(0); offset < a.Size(); offset += size {
		n := min(size, a.Size()-offset)
		_, errA := io.ReadFull(io.NewSectionReader(a, offset, n), inA[:n])
		_, errB := io.ReadFull(io.NewSectionReader(b, offset, n), inB[:n])
		if errA != nil || errB != nil || !bytes.Equal(inA[:n], inB[:n]) {
			return false
		}
	}
	return true
}

// retire forgets a source that has gone, and lets its first repeat count in its place.
func (e *Engine) retire(gone *source) {
	if alike := e.alike[gone.fingerprint]; len(alike) > 0 {
		e.alike[gone.fingerprint] = slices.DeleteFunc(alike, func(s *source) bool { return s == gone })
	}
	i := slices.IndexFunc(e.repeats, func(r repeat) bool { return r.of == gone })
	if i < 0 {
		return
	}
	first := e.repeats[i]
	log := ingest.Log{Text: gone.text.In(first.blob), Table: gone.table.Renamed(first.name)}
	log.Table.LineText = log.Text.Tail
	s := &source{reading: gone.reading, fingerprint: gone.fingerprint}
	e.put(s, log)
	for k := range e.repeats {
		if e.repeats[k].of == gone {
			e.repeats[k].of = s
		}
	}
}
