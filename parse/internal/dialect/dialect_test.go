package dialect

import (
	"maps"
	"testing"
)

func TestModelName(t *testing.T) {
	for path, want := range map[string]string{
		"example-org/Heron-8B":     "Heron-8B",
		`C:\models\heron-1.5.gguf`: "heron-1.5",
		"/srv/heron/":              "heron",
		"/cache/hub/models--example-org--Heron-8B/snapshots/0123abcd": "Heron-8B",
	} {
		if got := ModelName(path); got != want {
			t.Errorf("ModelName(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestArguments(t *testing.T) {
	for list, want := range map[string]map[string]string{
		`a=1, b='x, y)', c=F(d=[1, 2]), e=None) f=2`: {"a": "1", "b": "x, y)", "c": "", "e": ""},
		`'a': 0,85, 'b': 'it\'s'}`:                   {"a": "0.85", "b": `it\'s`},
		`a=True, b=40`:                               {"a": "true"}, // b may have been 4096
	} {
		got := map[string]string{}
		for name, raw := range Arguments([]byte(list)) {
			got[name] = Literal(raw).String()
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s gave %v, want %v", list, got, want)
		}
	}
}
