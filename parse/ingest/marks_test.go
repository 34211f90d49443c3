package ingest

import (
	"strings"
	"testing"

	"tokscope/internal/input/text"
)

func TestEveryMarkIsFoundAtEveryOffset(t *testing.T) {
	if len(engineFormats) > 62 {
		t.Fatal("Line.Marks has no bit for each engine format")
	}
	for i, f := range engineFormats {
		for _, mark := range f.Marks {
			if strings.Contains(mark, "  ") {
				t.Errorf("%s: %q is lost where spaces are collapsed", f.Name, mark)
			}
			for offset := range 5 * gramStride {
				l := text.Line{Text: []byte(strings.Repeat("~", offset) + mark + strings.Repeat("~", offset%2*30))}
				if signatures().find(&l); l.Marks&(1<<i) == 0 {
					t.Errorf("%s: %q is missed at offset %d", f.Name, mark, offset)
				}
			}
		}
	}
}
