package wasmedit

import (
	"encoding/binary"
	"slices"
	"testing"
)

func TestMemoryBecomesOneSegment(t *testing.T) {
	const head = "\x00asm\x01\x00\x00\x00" + "\x01\x01\x00" // with an empty type section
	// "c" at 5, and "ab" at 1.
	const module = head + "\x0b\x0e\x02" + "\x00\x41\x05\x0b\x01c" + "\x00\x41\x01\x0b\x02ab"
	const want = head + "\x0b\x0c\x01" + "\x00\x41\x00\x0b\x06\x00ab\x00\x00c"
	if got, err := Optimise([]byte(module)); err != nil || string(got) != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
	if _, err := Optimise([]byte(module[:len(module)-1])); err == nil {
		t.Error("a cut module was taken")
	}
}

func TestDropLineNumbersKeepsTheOtherTables(t *testing.T) {
	words := func(all ...uint32) (b []byte) {
		for _, w := range all {
			b = binary.LittleEndian.AppendUint32(b, w)
		}
		return b
	}
	// One function, whose tables of stack depths, files and lines are at 1, 6 and 9. Its further table is that of its files.
	memory := func(lineTable string, file, line, startLine uint32) []byte {
		header := slices.Concat([]byte(tableMagic), words(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 72, 0, 84, 0))
		values := "\x00" + "\x00\x01\x02\x03\x00" + "\x04\x05\x00" + lineTable
		return slices.Concat([]byte("before"), header, []byte(values), words(0, 8), words(0, 0, 0, 0, 1, file, line, 1, 0, startLine, 0, 6))
	}
	got := memory("\x06\x07\x00", 6, 9, 41)
	dropLineNumbers(got)
	if want := memory("\x00\x00\x00", 0, 0, 0); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
