package dialect

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

// Event drafts an event at l. A message that ends the line is not copied.
func Event(sink *format.Sink, name string, l *text.Line, scope *record.Scope, level string, message []byte) *record.Draft {
	d := sink.Draft(name, record.Event, l.Number)
	d.Scope = scope
	d.SetText(record.Level, level)
	if !l.Redrawn && bytes.HasSuffix(l.Text, message) {
		d.SetTail(record.Message, message)
	} else {
		d.SetBytes(record.Message, message)
	}
	return d
}

// Remark drafts an event whose message is no line of the log. The topic may be "".
func Remark(sink *format.Sink, name string, line int, scope *record.Scope, level, topic, message string) *record.Draft {
	d := sink.Draft(name, record.Event, line)
	d.Scope = scope
	d.SetText(record.Level, level)
	d.SetText(record.Topic, topic)
	d.SetText(record.Message, message)
	return d
}

// A Trouble translates one wording of an engine into a topic.
type Trouble struct {
	Phrase string
	Topic  string
	Level  string
	// Needed and Limit are the phrases that those figures follow, where the message has them.
	Needed, Limit string
}

// Troubles are tried in order.
type Troubles []Trouble

// In returns the first trouble that a message names, or nil.
func (ts Troubles) In(message []byte) *Trouble {
	for i := range ts {
		if Has(message, ts[i].Phrase) {
			return &ts[i]
		}
	}
	return nil
}

// Describe gives an event the trouble's topic, and the figures in its message.
func (t *Trouble) Describe(d *record.Draft, l *text.Line, message []byte) {
	d.SetText(record.Topic, t.Topic)
	setFigure(d, l, record.Needed, message, t.Needed)
	setFigure(d, l, record.Limit, message, t.Limit)
}

func setFigure(d *record.Draft, l *text.Line, f record.Field, message []byte, phrase string) {
	if phrase == "" {
		return
	}
	rest, found := scan.After(message, phrase)
	if !found {
		return
	}
	if v, n := scan.Count(rest); n > 0 && (n < len(rest) || !l.Unended) {
		d.Set(f, float64(v))
	}
}

// A Position is the lines that a sink was reading.
type Position struct {
	sink     *format.Sink
	from, at int
}

// GoBackTo makes the values that are set cite an earlier line, until the position that it returns is restored.
func GoBackTo(sink *format.Sink, line int) Position {
	p := Position{sink, sink.From, sink.At}
	sink.From, sink.At = 0, line
	return p
}

// Restore returns the sink to p.
func (p Position) Restore() { p.sink.From, p.sink.At = p.from, p.at }

// Unread reports a line that has an engine's signature and gave no figure, unless the end of the log cut it.
func Unread(sink *format.Sink, l *text.Line, what string) {
	if !l.Unended && l.Number > 1 {
		sink.Problem(l.Number, "%s gave no figure. Its wording may have changed, or the line may be cut or wrapped.", what)
	}
}
