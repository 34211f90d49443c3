package ollama

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// verboseLabels are the lines of a --verbose block, in the order printed.
var verboseLabels = [...]struct {
	label string
	field record.Field
}{
	{"total duration", record.TotalS},
	{"load duration", record.LoadS},
	{"prompt eval count", record.PromptTokens},
	{"prompt eval duration", record.PrefillS},
	{"prompt eval rate", record.PrefillTPS},
	{"eval count", record.OutputTokens},
	{"eval duration", record.DecodeS},
	{"eval rate", record.DecodeTPS},
}

const (
	firstEvalLabel = 5
	promptLabels   = 3 // how far each "prompt eval" label stands before its "eval" one
	blockLines     = 3 * len(verboseLabels)
	// markup is what Markdown puts around a label or a value.
	markup = " \t-*`•"
)

// verboseLine reads a line of the figures under a reply, or several that have lost their newlines.
func (c *client) verboseLine(l *text.Line) bool {
	i, rest := verboseLabel(l.Text)
	next := l.Next()
	switch {
	case i >= 0:
	case next != nil && scan.HasPrefix(next.Text, "load duration:") || dialect.Has(l.Text, "load duration:"):
		// The figures follow the reply on its line where the two went to one file.
		if at := bytes.Index(l.Text, []byte("total duration:")); at > 0 && !bytes.ContainsAny(l.Text[:1], `{"|`) {
			i, rest = verboseLabel(l.Text[at:])
		}
	default:
		return c.otherFigure(l)
	}
	if l.Number == 1 && i >= firstEvalLabel && next != nil {
		if j, _ := verboseLabel(next.Text); j == i-promptLabels+1 {
			i -= promptLabels // the paste begins after the word "prompt"
		}
	}
	known := i >= 0 && c.open != nil
	for i >= 0 {
		var ok bool
		rest, ok = c.figure(l, i, rest)
		if !ok {
			break
		}
		known = true
		i, rest = verboseLabel(rest)
	}
	return known
}

// verboseLabel returns the index of the label that b begins with, or -1, and what follows it.
func verboseLabel(b []byte) (int, []byte) {
	b = bytes.TrimLeft(b, markup)
	for i, v := range verboseLabels {
		if scan.HasPrefix(b, v.label) {
			if value, ok := bytes.CutPrefix(bytes.TrimLeft(b[len(v.label):], "*"), []byte(":")); ok {
				return i, bytes.TrimLeft(value, markup)
			}
		}
	}
	return -1, nil
}

// figure reads the value at the start of b, which counts only with its unit, and returns what follows it.
func (c *client) figure(l *text.Line, label int, b []byte) (rest []byte, ok bool) {
	v, n := scan.Measure(b)
	unit, rest := dialect.Word(b[n:])
	whole := scan.HasPrefix(unit, "t")
	if verboseLabels[label].field.Unit() == record.Seconds {
		v, n = scan.Duration(b)
		rest, whole = b[n:], n > 0 && b[n-1] == 's'
	}
	if n == 0 || !whole {
		return nil, false
	}
	if !c.inBlock(l) || label <= c.lastLabel {
		c.flush()
		c.open = c.request(c.model, l.Number)
		c.open.Stamp(l.Time)
	}
	c.lastLabel, c.verbose = label, true
	c.open.Set(verboseLabels[label].field, v)
	c.open.Put(verboseLabels[label].label, record.Num(v))
	return rest, true
}

func (c *client) inBlock(l *text.Line) bool {
	return c.open != nil && c.bench.steps == 0 && l.Number-c.open.Line <= blockLines
}

// otherFigure reads the lines that only some versions print within a block, such as "sample count: 9 token(s)".
func (c *client) otherFigure(l *text.Line) bool {
	b := bytes.TrimLeft(l.Text, markup)
	if value, ok := scan.Cut(b, "prompt eval cached"); ok && c.inBlock(l) {
		value = bytes.TrimLeft(value, markup+":")
		if cached, n := scan.Int(value); n > 0 && scan.HasPrefix(value[n:], " t") {
			c.open.Set(record.CachedTokens, float64(cached))
			c.open.Put("prompt eval cached", record.Num(float64(cached)))
		}
	}
	return c.inBlock(l) && c.lastLabel < firstEvalLabel && scan.HasAnyPrefix(b, "sample ", "prompt eval ") && dialect.Has(b, ":")
}
