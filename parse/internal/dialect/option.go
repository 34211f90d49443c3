package dialect

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

const (
	maxOptions     = 1000
	maxOptionValue = 300
)

// privateEndings are the last words of the names of options that hold a credential or a prompt.
var privateEndings = []string{"key", "keys", "token", "secret", "password", "proxy", "prompt", "template", "prefix", "suffix"}

func isPrivate(name string) bool {
	name = strings.ToLower(name)
	last := name[strings.LastIndexAny(name, "_.")+1:]
	return slices.Contains(privateEndings, last)
}

// SetOption notes an option, in place of an earlier one of its name. What the user gave is kept
// over what the engine made of it.
func SetOption(s *record.Setup, o record.Option) { s.Options = withOption(s.Options, o) }

func withOption(options []record.Option, o record.Option) []record.Option {
	if o.Name == "" || o.Value == "" || len(o.Value) > maxOptionValue || isPrivate(o.Name) {
		return options
	}
	i := slices.IndexFunc(options, func(p record.Option) bool { return p.Name == o.Name })
	switch {
	case i < 0 && len(options) < maxOptions:
		return append(options, o)
	case i >= 0 && (o.Given || !options[i].Given):
		options[i] = o
	}
	return options
}

// maxArgumentDepth is how many levels of a Python configuration become options with dotted names.
const maxArgumentDepth = 2

// SetArguments notes the items of a Python call or dictionary as options, given what follows its
// opening bracket. like has what they share: the line, whether they were given, and a prefix for their names.
func SetArguments(s *record.Setup, b []byte, like record.Option) {
	for name, raw := range Arguments(b) {
		o := like
		o.Name += name
		open := bytes.IndexAny(raw, "({'\"[<")
		switch {
		case string(raw) == "None", string(raw) == "{}", string(raw) == "[]", bytes.Contains(raw, []byte(" at 0x")) && raw[0] == '<':
		case open >= 0 && (raw[open] == '{' || raw[open] == '(' && open > 0):
			if strings.Count(o.Name, ".")+1 < maxArgumentDepth {
				o.Name += "."
				SetArguments(s, raw[open+1:], o)
			}
		default:
			o.Value = string(raw)
			if v := Literal(raw); v.Present() || open == 0 && len(raw) == len(`''`) {
				o.Value = v.String()
			}
			SetOption(s, o)
		}
	}
}
