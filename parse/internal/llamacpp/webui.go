package llamacpp

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const webUIFormat = "llama-web-ui"

var webUITraits = record.Traits{Engine: record.EngineLlamaCpp, Class: record.ClientApp, Conversation: record.Transcript}

// webUI reads the figures that the server's web page shows for a reply:
//
//	Prompt
//	- Tokens: 60
//	- Time: 1000.0 ms
//	- Speed: 60.0 t/s
//	Generation
//	...
type webUI struct {
	sink     *format.Sink
	models   dialect.Models
	open     *record.Draft
	decoding bool // the figures are those under "Generation"
}

func newWebUI(sink *format.Sink) format.Reader { return &webUI{sink: sink} }

const bullets = " \t-*•`"

func (w *webUI) Line(l *text.Line) bool {
	b := bytes.Trim(l.Text, bullets+":")
	switch {
	case len(b) == 0:
		return false
	case (string(b) == "Prompt" || string(b) == "Generation") && scan.HasPrefix(bytes.TrimLeft(textAfter(l), bullets), "Tokens:"):
		w.begin(l, string(b) == "Generation")
		return true
	case w.open == nil && scan.HasPrefix(b, "Tokens:") && precedesGeneration(l): // the copy began below "Prompt"
		w.begin(l, false)
		return w.figure(l, b)
	case w.open != nil && w.figure(l, b):
		return true
	}
	w.Close()
	return false
}

func (w *webUI) begin(l *text.Line, decoding bool) {
	if w.open == nil || !decoding || w.decoding {
		w.Close()
		w.open = w.sink.Draft(webUIFormat, record.Request, l.Number)
		w.open.Scope = w.models.Scope(w.sink, record.EngineLlamaCpp, "", l.Number)
	}
	w.decoding = decoding
	w.open.Cite(l.Number)
}

// precedesGeneration reports whether the rest of a phase's figures, and then "Generation", follow l.
func precedesGeneration(l *text.Line) bool {
	for next := range l.Ahead() {
		if b := bytes.Trim(next.Text, bullets+":"); len(b) > 0 && !scan.HasAnyPrefix(b, "Time:", "Speed:") {
			return string(b) == "Generation"
		}
	}
	return false
}

func (w *webUI) figure(l *text.Line, b []byte) bool {
	phase := dialect.PhaseOf(w.decoding)
	label, value, _ := bytes.Cut(b, []byte(":"))
	value = scan.SkipSpace(value)
	switch string(label) {
	case "Tokens":
		count, n := scan.Count(value)
		w.open.Set(phase.Tokens, orMissing(float64(count), n > 0 && !l.Unended))
	case "Time":
		v, _, _ := cutSeconds(value)
		w.open.Set(phase.Seconds, v)
	case "Speed":
		v, _ := cutRate(value)
		w.open.Set(phase.Speed, v)
	default:
		return false
	}
	return true
}

func (w *webUI) Close() { dialect.Flush(w.sink, &w.open) }
