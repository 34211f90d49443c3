package prometheus

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// A sample is a line such as `vllm:num_requests_running{engine="0",model_name="m"} 12.0`.
type sample struct {
	id     []byte // the name with its labels
	engine string // "" for a metric of the process or of its web server
	metric []byte // the name without the engine
	labels []byte
	value  float64
	valid  bool // the value is finite, and was not cut
	stamp  clock.Stamp
}

func readSample(l *text.Line) (s sample, ok bool) {
	b := scan.SkipSpace(l.Text)
	end := 0
	for end < len(b) && (scan.IsLetter(b[end]) || b[end] == '_' || b[end] == ':' || end > 0 && scan.IsDigit(b[end])) {
		end++
	}
	separator := bytes.IndexAny(b[:end], ":_")
	if separator <= 0 || b[end-1] == ':' {
		return s, false
	}
	s.engine, s.metric = engines[string(b[:separator])], b[separator+1:end]
	if closing := bytes.LastIndexByte(b, '}'); scan.HasPrefix(b[end:], "{") && closing > end {
		s.labels, end = b[end+1:closing], closing+1
	}
	s.id = b[:end]
	value, rest := dialect.Word(b[end:])
	v, n := scan.Float(value)
	millis, digits := scan.Int(rest)
	isNumber := n > 0 && n == len(value)
	if !isNumber && string(value) != "NaN" && string(value) != "+Inf" || digits != len(rest) {
		return s, false
	}
	// A Python client prints whole numbers with ".0", which shows that the last line was not cut.
	s.value, s.valid = v, isNumber && (!l.Unended || digits > 0 || bytes.HasSuffix(value, []byte(".0")))
	s.stamp = clock.OfUnix(float64(millis) / 1e3)
	return s, true
}

// label returns the value of the first of some labels that the sample has, or "".
func (s sample) label(names ...string) string {
	for _, name := range names {
		for rest := s.labels; len(rest) > 0; {
			var key, value []byte
			key, rest, _ = bytes.Cut(rest, []byte(`="`))
			value, rest, _ = bytes.Cut(rest, []byte(`"`))
			if string(bytes.TrimLeft(key, ", ")) == name {
				return string(value)
			}
		}
	}
	return ""
}

// repeatsRank reports whether the sample is a tensor or pipeline rank's copy of another's.
func (s sample) repeatsRank() bool {
	isLater := func(name string) bool { return s.label(name) != "" && s.label(name) != "0" }
	return isLater("pp_rank") || isLater("tp_rank") && s.label("dp_rank") == ""
}
