package logline

import (
	"strings"
	"testing"
)

func TestLogTextStaysTextAroundItsMatches(t *testing.T) {
	l := Line{NameSource: true}
	l.Text, l.Source, l.Matches = `<b>a & "b"</b>`, `"><img>`, [][2]int{{0, 3}, {5, 6}, {13, 99}}
	got := l.HTML()
	for _, want := range []string{`<mark>&lt;b&gt;</mark>a <mark>&amp;</mark> &#34;b&#34;&lt;/b&gt;</span>`, `title="&#34;&gt;&lt;img&gt;"`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}
