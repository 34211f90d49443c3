package loadtest

import (
	"bytes"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	maxLabel      = 60
	preambleLines = 40 // how far apart the lines that announce a test may be
)

// serveLabels gives the JSON's key for each label of the text, in lower case.
var serveLabels = map[string]string{
	"backend":                              "backend",
	"traffic request rate":                 "request_rate",
	"request rate configured (rps)":        "request_rate",
	"max request concurrency":              "max_concurrency",
	"max reqeuest concurrency":             "max_concurrency",
	"maximum request concurrency":          "max_concurrency",
	"successful requests":                  "completed",
	"failed requests":                      "failed",
	"benchmark duration (s)":               "duration",
	"total input tokens":                   "total_input_tokens",
	"total generated tokens":               "total_output_tokens",
	"total generated tokens (retokenized)": "total_output_tokens_retokenized",
	"request throughput (req/s)":           "request_throughput",
	"input token throughput (tok/s)":       "input_throughput",
	"output token throughput (tok/s)":      "output_throughput",
	"accept length":                        "accept_length",
	"acceptance length":                    "spec_decode_acceptance_length",
	"acceptance rate (%)":                  "spec_decode_acceptance_rate",
	"draft tokens":                         "spec_decode_draft_tokens",
	"accepted tokens":                      "spec_decode_accepted_tokens",
}

// serve reads the serving benchmarks of vLLM and SGLang, which descend from one script.
type serve struct {
	sink     *format.Sink
	models   dialect.Models
	sections sections

	announced    map[string]record.Value // the next test's settings
	announcedOn  []int                   // the lines that gave them
	lastPreamble int
	commandEnd   int // the last line of a command
	open         *serveResult
	labels       map[string]bool // those that the open result has had
}

func (s *serve) Close() { s.flush() }

func (s *serve) flush() {
	if s.open != nil {
		s.finish(s.open)
		s.open = nil
	}
}

func (s *serve) begin(l *text.Line) {
	s.flush()
	s.open = &serveResult{draft: s.sink.Draft(serveName, record.Summary, l.Number)}
	s.open.draft.Stamp(l.Time)
	s.labels = map[string]bool{}
	for _, name := range announcedNames {
		s.open.setting(name, s.announced[name])
	}
	s.open.settingLines = s.announcedOn
	s.announced, s.announcedOn = nil, nil
}

func (s *serve) Line(l *text.Line) bool {
	b := scan.SkipSpace(l.Text)
	switch {
	case len(b) == 0:
		return false
	case l.Marks != 0 && dialect.Has(b, "Serving Benchmark Result"):
		s.begin(l)
		return true
	case s.open != nil && len(bytes.Trim(b, "=")) == 0:
		s.flush()
		return true
	case s.open != nil && scan.HasPrefix(b, "--"):
		return true
	case s.row(l, b):
		return true
	}
	// A result that lost its closing rule ends at the first foreign line, unless that only interrupts it.
	if s.open != nil && !s.goesOn(l) {
		s.flush()
	}
	return s.preamble(l, b)
}

// goesOn reports whether a row that the open result lacks comes soon after l, as where the server writes to the same terminal.
func (s *serve) goesOn(l *text.Line) bool {
	const interruption = 8
	for next := range l.Ahead() {
		if next.Number-l.Number > interruption || scan.HasPrefix(next.Text, "==") {
			break
		}
		if label, _, _ := bytes.Cut(scan.SkipSpace(next.Text), []byte(":")); len(label) < maxLabel && serveKey(string(label)) != "" {
			return hasUnit(label) && !s.labels[string(label)]
		}
	}
	return false
}

// row reads a "label: value" of a result.
func (s *serve) row(l *text.Line, b []byte) bool {
	colon := bytes.IndexByte(b[:min(len(b), maxLabel)], ':')
	if colon <= 0 || s.open == nil && !mayBegin(l, b[:colon]) {
		return false
	}
	label, value := string(b[:colon]), scan.SkipSpace(b[colon+1:])
	key := serveKey(label)
	v, isNumber := scan.Number(value)
	if !isNumber && key == "" && len(value) > 0 {
		return false
	}
	if s.open == nil || s.labels[label] || key == "completed" && s.open.draft.Has(record.TTFTS) {
		s.begin(l)
	}
	s.labels[label] = true
	decimals := 0
	if strings.HasSuffix(label, ")") && key != "total_output_tokens_retokenized" {
		decimals = 2
	}
	switch {
	case !isNumber && len(value) > 0:
		s.open.read(label, key, record.Str(string(value)))
	case isNumber && dialect.Intact(l, value, decimals):
		s.open.read(label, key, record.Num(v))
	}
	return true
}

// mayBegin reports whether a label can begin a result whose title is missing. One in lower case
// is the end of a longer label, such as "Peak output token throughput"; and the load is also printed before a test.
func mayBegin(l *text.Line, label []byte) bool {
	if label[0] < 'A' || label[0] > 'Z' || scan.HasAnyPrefix(label, "Traffic ", "Maximum ") {
		return false
	}
	return serveKey(string(label)) != "" && (hasUnit(label) || unitAhead(l))
}

// hasUnit reports whether a label is one of ours with its unit, which other harnesses are unlikely to print.
func hasUnit(label []byte) bool {
	return bytes.HasSuffix(label, []byte(")")) && serveKey(string(label)) != ""
}

func unitAhead(l *text.Line) bool {
	for next := range l.Ahead() {
		label, _, ok := bytes.Cut(scan.SkipSpace(next.Text), []byte(":"))
		if !ok && len(label) > 0 && label[0] != '-' {
			break
		}
		if hasUnit(label) {
			return true
		}
	}
	return false
}

// serveKey returns the JSON's key for a label of the text, or "".
func serveKey(label string) string {
	label = strings.ToLower(label)
	if latency, ok := strings.CutSuffix(label, " (ms)"); ok {
		key := strings.ReplaceAll(latency, " ", "_") + "_ms"
		if _, _, ok := latencyKey(key); ok {
			return key
		}
	}
	return serveLabels[label]
}
