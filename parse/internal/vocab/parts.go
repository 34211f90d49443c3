package vocab

import (
	"strings"

	"tokscope/internal/model/record"
)

var levels = invert(map[string]string{
	record.Info:    "info information informational debug dbg trace notice inf verbose",
	record.Warning: "warn warning wrn",
	record.Error:   "error err fatal critical crit panic severe alert emerg dpanic",
})

// Level returns record.Info, Warning or Error for the name of a log level, else "".
func Level(word []byte) string {
	var lower [len("informational")]byte
	return levels[string(fold(lower[:], word))]
}

// SetLevel gives the row one of the levels that Level returns.
func (in *Interpreter) SetLevel(level string) { in.row.level = level }

// playText lets a text cell play the part that its name gives it.
func (in *Interpreter) playText(c *Column, text []byte) {
	switch c.name.part {
	case modelPart:
		in.draft.SetBytes(record.Model, text)
	case messagePart:
		in.draft.SetBytes(record.Message, text)
		if len(text) <= len("warm-up run finished") && mayWarm(text) {
			in.row.tags |= c.words.tagsIn(text) & warmupTag
		}
	case requestPart:
		in.draft.SetBytes(record.RequestID, text)
	case levelPart:
		if string(text) != string(c.levelText) {
			c.levelText, c.level = append(c.levelText[:0], text...), Level(text)
		}
		if in.row.level = c.level; in.row.level == "" {
			return
		}
	case statusPart:
		// Its first word is the status, and any more are the reason: "error: out of memory".
		_, end := nextWord(text, 0)
		in.row.tags |= c.words.tagsIn(text[:end]) & (failedTag | cancelledTag | discardTag | warmupTag)
	case notePart:
		in.row.tags |= c.words.tagsIn(text) & (warmupTag | warmTag | coldTag | discardTag | failedTag | cancelledTag)
	case tagPart, runPart:
		t := c.words.tagsIn(text)
		in.row.tags |= t
		in.row.numbered = in.row.numbered || c.name.part == runPart && t&(summaryTag|otherStatTag) == 0
	case warmupPart, discardPart, keepPart, successPart, errorPart:
		in.playWord(c, text)
	case stampPart:
		if !in.playStamp(text) {
			return
		}
	case seriesPart:
		in.series = append(in.series[:0], text...)
		return
	default:
		if c.fix != nil && c.fix.isText() {
			in.draft.SetBytes(c.fix.field, text)
		}
		return
	}
	c.played = true
}

// mayWarm spares most messages a look at their words.
func mayWarm(text []byte) bool {
	for i := 3; i < len(text); i++ {
		if text[i]|0x20 == 'm' && text[i-1]|0x20 == 'r' && text[i-3]|0x20 == 'w' {
			return true
		}
	}
	return false
}

func (in *Interpreter) playWord(c *Column, text []byte) {
	var lower [len("none")]byte
	switch string(fold(lower[:], text)) {
	case "yes", "y", "ok", "✓", "✅":
		in.playFlag(c, c.name.part != errorPart || !strings.EqualFold(string(text), "ok"))
	case "no", "n", "none", "✗", "❌":
		in.playFlag(c, false)
	default:
		if c.name.part == errorPart {
			in.row.tags |= failedTag
		}
	}
}

func (in *Interpreter) playFlag(c *Column, v bool) {
	switch p := c.name.part; {
	case p == warmupPart && v:
		in.row.tags |= warmupTag
	case p == discardPart && v, p == keepPart && !v:
		in.row.tags |= discardTag
	case p == errorPart && v, p == successPart && !v:
		in.row.tags |= failedTag
	case p < warmupPart || p > errorPart:
		return
	}
	c.played = true
}

// playNumber lets a number play the part that its name gives it, and reports whether that used it up.
func (in *Interpreter) playNumber(c *Column, v float64) bool {
	switch c.name.part {
	case runPart:
		in.row.numbered = true
	case warmupPart, discardPart, keepPart, successPart, errorPart:
		if v == 0 || v == 1 {
			in.playFlag(c, v == 1)
		}
	case exitPart, statusPart:
		if c.name.part == exitPart && v != 0 || v >= 400 && v < 600 {
			in.row.tags |= failedTag
		}
		c.played = true
	case levelPart:
		in.row.level = numberedLevel(v)
		c.played = c.played || in.row.level != ""
	case stampPart:
		return in.playClock(c, v)
	case seriesPart:
		in.series = record.Num(v).AppendJSON(in.series[:0])
	case foreignPart:
		in.row.foreign = in.row.foreign || !in.playClock(c, v) // an epoch may be a Unix time
	case batchPart:
		in.row.batch = v
	case modelPart:
		in.draft.SetText(record.Model, record.Num(v).String())
	default:
		if c.fix != nil && c.fix.isText() {
			in.draft.SetText(c.fix.field, record.Num(v).String())
		}
	}
	return false
}

// numberedLevel reads the levels of pino and Bunyan.
func numberedLevel(v float64) string {
	switch v {
	case 10, 20, 30:
		return record.Info
	case 40:
		return record.Warning
	case 50, 60:
		return record.Error
	}
	return ""
}
