package complete

import (
	"slices"
	"strings"
	"testing"
)

var names = []string{"model", "decode_tps", "decode_s", "mean decode", "prefill_tps"}

// at reads text whose caret is written as |.
func at(text string) Word { return At(strings.Replace(text, "|", "", 1), strings.Index(text, "|")) }

func TestOffers(t *testing.T) {
	for text, want := range map[string][]string{
		"DEC|":             {"decode_tps", "decode_s", "mean decode"},
		"model=a !tps|":    {"decode_tps", "prefill_tps"},
		"mo|=a":            {"model"},
		"model|":           nil,
		"model=dec|":       nil,
		"model=a |":        nil,
		`"free text dec|"`: nil,
	} {
		if got := at(text).Offers(names); !slices.Equal(got, want) {
			t.Errorf("%s offers %q, want %q", text, got, want)
		}
	}
}

func TestReplace(t *testing.T) {
	for _, c := range []struct{ text, name, want string }{
		{"a=1 !de|cx>3 b", "decode_s", "a=1 !decode_s|>3 b"},
		{"me|", "mean decode", `"mean decode"|`},
	} {
		text, caret := at(c.text).Replace(c.name)
		if got := text[:caret] + "|" + text[caret:]; got != c.want {
			t.Errorf("%s became %s, want %s", c.text, got, c.want)
		}
	}
}
