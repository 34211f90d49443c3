package vocab

import (
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// SetLevel gives the row the level that its line states outside its cells.
func (in *Interpreter) SetLevel(level scan.Level) { in.row.level = level }

// applyTextRole sets the model, level, time or status from a text column.
func (in *Interpreter) applyTextRole(c *Column, text []byte) {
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
		in.row.level = scan.LevelNamed(text)
		if in.row.level == scan.NoLevel {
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
		in.applyWordRole(c, text)
	case stampPart:
		if !in.applyStamp(text) {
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
	c.roleUsed = true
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

func (in *Interpreter) applyWordRole(c *Column, text []byte) {
	var lower [len("none")]byte
	switch string(scan.Lower(lower[:], text)) {
	case "yes", "y", "ok", "✓", "✅":
		in.applyFlagRole(c, c.name.part != errorPart || !strings.EqualFold(string(text), "ok"))
	case "no", "n", "none", "✗", "❌":
		in.applyFlagRole(c, false)
	default:
		if c.name.part == errorPart {
			in.row.tags |= failedTag
		}
	}
}

func (in *Interpreter) applyFlagRole(c *Column, v bool) {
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
	c.roleUsed = true
}

// applyNumberRole sets the status, level or time from a number, and reports whether it is no quantity besides.
func (in *Interpreter) applyNumberRole(c *Column, v float64) bool {
	switch c.name.part {
	case runPart:
		in.row.numbered = true
	case warmupPart, discardPart, keepPart, successPart, errorPart:
		if v == 0 || v == 1 {
			in.applyFlagRole(c, v == 1)
		}
	case exitPart, statusPart:
		if c.name.part == exitPart && v != 0 || v >= 400 && v < 600 {
			in.row.tags |= failedTag
		}
		c.roleUsed = true
	case levelPart:
		in.row.level = scan.LevelOfNumber(v)
		c.roleUsed = c.roleUsed || in.row.level != scan.NoLevel
	case stampPart:
		return in.applyClock(c, v)
	case seriesPart:
		in.series = record.Num(v).AppendJSON(in.series[:0])
	case foreignPart:
		in.row.foreign = in.row.foreign || !in.applyClock(c, v) // an epoch may be a Unix time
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
