package serving

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

var sglangTroubles = dialect.Troubles{
	{Phrase: "Retract requests", Topic: record.TopicKVFull, Level: record.Warning},
	{Phrase: "out of memory happened", Topic: record.TopicKVFull, Level: record.Warning},
	{Phrase: "longer than the model's context length", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "input (", Limit: "context length ("},
	{Phrase: "exceeds the model's maximum context", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "a total of", Limit: "context length of"},
	{Phrase: "exceeds the maximum allowed length", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "Input length (", Limit: "allowed length ("},
	{Phrase: "max context length. Truncated", Topic: record.TopicTruncated, Level: record.Warning},
	{Phrase: "request queue is full", Topic: record.TopicOverloaded, Level: record.Warning},
	{Phrase: "is disconnected from the client", Topic: record.TopicCancelled, Level: record.Info},
}

var sglangProgram = dialect.Program{
	Names:      []string{"sglang.launch_server", "sglang serve"},
	Positional: "model_path",
	Aliases: map[string]string{
		"--model": "model_path", "--tp": "tp_size", "--tensor-parallel-size": "tp_size", "--dp": "dp_size", "--data-parallel-size": "dp_size",
		"--pipeline-parallel-size": "pp_size", "--ep": "ep_size", "--expert-parallel-size": "ep_size",
	},
}

// sglang reads SGLang's server log.
type sglang struct {
	server
	gauges   gauges
	ranks    map[string]*sglangRank
	brackets int // before the message of its lines, those of outer prefixes included
	startUp  sglangStart
}

func newSGLang(sink *format.Sink) format.Reader {
	return &sglang{
		server: server{sink: sink, name: sglangName, troubles: sglangTroubles, warmsItself: true},
		gauges: newGauges(sink, sglangGauges),
		ranks:  map[string]*sglangRank{},
	}
}

func (r *sglang) Close() { r.takePasted() }

func (r *sglang) Line(l *text.Line) bool {
	h := readSGLangHeader(l)
	if scan.HasPrefix(h.message, `{"timestamp"`) { // it comes back as an object
		return false
	}
	brackets := bytes.Count(l.Full[:len(l.Full)-len(h.message)], []byte("["))
	if r.request(l, h) || r.batch(l, h) || r.starting(l, h) {
		r.brackets = brackets
		return true
	}
	if brackets < r.brackets {
		h.stamp, h.found = clock.Stamp{}, false // the time in brackets is an outer prefix
	}
	if r.pythonLine(l, h.stamp, h.message) {
		return true
	}
	if !h.found && (l.Marks == 0 || r.troubles.In(h.message) == nil) || h.ranks == nil && !r.spoke && !markAhead(l) {
		r.pasted.Read(l, &sglangProgram)
		return false
	}
	stamp := r.own(l, h.stamp)
	r.message(l, stamp, sglangLevel(h.message), h.message)
	return true
}

// markAhead reports whether an engine's mark is on l or soon after it.
func markAhead(l *text.Line) bool {
	for next := range l.Ahead() {
		if next.Marks != 0 {
			return true
		}
	}
	return l.Marks != 0
}

// sglangLevel guesses from its first word, since SGLang prints no level.
func sglangLevel(message []byte) string {
	word, _ := dialect.Word(message)
	if len(word) < len("Error") || word[0] > 'Z' {
		return record.Info
	}
	return max(scan.LevelNamed(bytes.TrimSuffix(word, []byte(":"))), scan.Info).String()
}

type sglangHeader struct {
	found          bool
	stamp          clock.Stamp
	ranks, message []byte
}

// readSGLangHeader reads "[2025-01-08 20:17:32 DP1 TP4] " or "[gpu_id=0] ".
// Brackets that hold only the time have been peeled already.
func readSGLangHeader(l *text.Line) sglangHeader {
	b := l.Text
	if end := bytes.IndexByte(b[:min(len(b), 80)], ']'); b[0] == '[' && end > 0 {
		stamp, n := clock.Parse(b[1:end])
		ranks := scan.SkipSpace(b[1+n : end])
		if n > 0 && len(ranks) > 2 && ranks[0] >= 'A' && ranks[0] <= 'Z' && scan.IsDigit(ranks[len(ranks)-1]) || scan.HasPrefix(ranks, "gpu") {
			return sglangHeader{true, stamp, ranks, scan.SkipSpace(b[end+1:])}
		}
	}
	if prefix := l.Full[:len(l.Full)-len(b)]; l.Time.Form != clock.None && bytes.HasSuffix(prefix, []byte("] ")) {
		return sglangHeader{found: true, stamp: l.Time, message: b}
	}
	return sglangHeader{message: b}
}
