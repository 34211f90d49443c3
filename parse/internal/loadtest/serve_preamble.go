package loadtest

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// preambleOpenings begin the lines that the benchmarks print before a result.
var preambleOpenings = []string{
	"Starting initial single prompt", "Initial test run completed", "Starting main benchmark run", "Skipping endpoint ready",
	"Waiting for endpoint", "Burstiness factor:", "#Input tokens:", "#Output tokens:", "Starting warmup with", "Warmup completed with",
	"tip: install termplotlib",
}

var announcedNames = []string{
	"backend", "model", "dataset_name", "num_prompts", "random_input_len", "random_output_len", "request_rate", "burstiness", "max_concurrency", "label", "tag",
}

// preamble reads what is printed before a result: the arguments, the load and the progress.
func (s *serve) preamble(l *text.Line, b []byte) bool {
	announce := func(name string, v record.Value) {
		if s.announced == nil {
			s.announced, s.announcedOn = map[string]record.Value{}, nil
		}
		s.announcedOn = slices.Compact(append(s.announcedOn, l.Number))
		s.announced[name] = v
	}
	b, _ = scan.Cut(b, "benchmark_args=")
	if rest, ok := scan.Cut(b, "Namespace("); ok && dialect.Has(rest, "num_prompts=") {
		s.announced = nil
		for name, raw := range dialect.Arguments(rest) {
			announce(name, dialect.Literal(raw))
		}
		if !strings.HasPrefix(s.announced["dataset_name"].String(), "random") {
			delete(s.announced, "random_input_len") // defaults that another data set leaves unused
			delete(s.announced, "random_output_len")
		}
	} else if rest, ok := scan.Cut(b, "Traffic request rate:"); ok {
		announce("request_rate", dialect.Literal(rest))
	} else if rest, ok := scan.Cut(b, "Maximum request concurrency:"); ok {
		announce("max_concurrency", dialect.Literal(rest))
	} else if isServeCommand(b) {
		command, last := dialect.Command(l)
		s.announced, s.commandEnd = nil, last
		for _, name := range announcedNames {
			announce(name, dialect.Option(command, "--"+name, "--"+strings.ReplaceAll(name, "_", "-")))
		}
	} else if l.Number > s.commandEnd && !s.isChatter(l, b) {
		return false
	}
	if l.Number <= s.commandEnd {
		s.announcedOn = slices.Compact(append(s.announcedOn, l.Number))
	}
	s.lastPreamble = l.Number
	return true
}

func isServeCommand(b []byte) bool {
	for _, program := range [...]string{"vllm bench serve", "benchmark_serving.py", "sglang.bench_serving"} {
		if _, options, ok := bytes.Cut(b, []byte(program)); ok {
			return scan.HasAnyPrefix(options, " --", ` \`)
		}
	}
	return false
}

func (s *serve) isChatter(l *text.Line, b []byte) bool {
	isNear := s.lastPreamble > 0 && l.Number-s.lastPreamble < preambleLines
	return scan.HasAnyPrefix(b, preambleOpenings...) || isNear && (dialect.Has(b, "%|") || scan.HasPrefix(b, "INFO ") && dialect.Has(b, ".py:"))
}
