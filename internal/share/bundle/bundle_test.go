package bundle

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"tokscope/internal/model/view"
)

// sample uses every part of version 1.
func sample() Bundle {
	offset := -14400.0
	return Bundle{
		Sources: []Source{
			{"a.log", []byte("RUN eng=x tps=41.5\r\n\xb5 </script>\n"), view.Reading{Format: "key-value", Meanings: map[string]string{"tps": "decode_tps"}}, ""},
			{"Pasted text", []byte("second"), view.Reading{}, ""},
		},
		View: view.View{
			Tab: view.Compare, Filter: "eng=x", Time: &view.Span{From: 1, To: 2.5}, Warmup: "r=0", Discard: "r=9", SensorOffset: &offset,
			Records:  view.Listing{Columns: []string{"line", "eng"}, Sort: "eng", Descending: true},
			Compare:  view.Comparison{Value: "decode_tps", By: "eng", Base: "x", Match: []string{}},
			Question: view.Question{X: "N", Y: "tps", Colour: "eng", Panels: "model", Summary: "p95", Chart: "line", LogX: true, LogY: true, Pattern: "step <*>"},
			Log:      view.Place{Source: "a.log", Line: 2, Search: "RUN", Pattern: "RUN <*>"},
		},
	}
}

// The file is frozen: links that people have stored look like it. Never rewrite it.
func TestVersion1StillOpens(t *testing.T) {
	link, err := os.ReadFile("testdata/version1.link")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := OpenLink(strings.TrimSpace(string(link))); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v (%v)", got, err)
	}
}

func TestEveryFormComesBack(t *testing.T) {
	link, err := Link(sample())
	if err != nil || !IsLink("#"+link) {
		t.Fatal(link, err)
	}
	if got, err := OpenLink("#" + link + ")."); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("link: %+v (%v)", got, err)
	}
	page := []byte("<!DOCTYPE html>" + EmptyBlock + "<p>")
	if _, isApp, err := Extract(page); !isApp || err == nil {
		t.Errorf("the empty app: %v, %v", isApp, err)
	}
	for range 2 { // the second time replaces the first
		if page, err = Embed(page, sample()); err != nil {
			t.Fatal(err)
		}
	}
	if got, _, err := Extract(page); err != nil || !reflect.DeepEqual(got, sample()) || bytes.Count(page, []byte("</script>")) != 1 {
		t.Errorf("app file: %+v (%v)", got, err)
	}
	if _, _, err := Extract(page[:len(page)-40]); !errors.Is(err, errCut) {
		t.Errorf("a cut app file: %v", err)
	}
}

func TestFaultyLinksSaySo(t *testing.T) {
	link, _ := Link(sample())
	for n := len(linkPrefix); n < len(link); n++ {
		if _, err := OpenLink(link[:n]); !errors.Is(err, errCut) {
			t.Fatalf("cut to %d of %d: %v", n, len(link), err)
		}
	}
	for i := len(linkPrefix) + 4; i < len(link)-1; i++ {
		changed := link[:i] + string("AB"[strings.Count(link[i:i+1], "A")]) + link[i+1:]
		if got, err := OpenLink(changed); err == nil && !reflect.DeepEqual(got, sample()) {
			t.Fatalf("a change at %d went unnoticed", i)
		}
	}
	if _, err := OpenLink(link[:40] + "%20" + link[40:]); !errors.Is(err, errDamaged) {
		t.Errorf("damaged: %v", err)
	}
	newer := encode(sample())
	newer[0]++
	if _, err := decode(newer, maxSaved); !errors.Is(err, errNewer) {
		t.Errorf("newer: %v", err)
	}
}

func TestLimits(t *testing.T) {
	noise := make([]byte, MaxLink)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	var tooLong *TooLongError
	if _, err := Link(Bundle{Sources: []Source{{Text: noise}}}); !errors.As(err, &tooLong) || tooLong.Length <= MaxLink {
		t.Errorf("a long link: %v", err)
	}
	if _, err := decode(encode(sample()), 20); !errors.Is(err, errTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(sample()))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := decode(data, 1<<20)
		if err != nil {
			return
		}
		if again, err := decode(encode(b), maxSaved); err != nil || len(again.Sources) != len(b.Sources) {
			t.Errorf("what was opened cannot be saved again: %v", err)
		}
	})
}

func TestALinkKeepsAWarningOfDamage(t *testing.T) {
	link, err := Link(Bundle{Sources: []Source{{Name: "a.log", Damage: "It is cut off."}}})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := OpenLink(link); err != nil || got.Sources[0].Damage != "It is cut off." {
		t.Errorf("got %+v (%v)", got, err)
	}
}
