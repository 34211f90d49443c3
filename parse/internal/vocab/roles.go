package vocab

import (
	"bytes"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// SetLevel gives the row the level that its line states outside its cells.
func (in *Interpreter) SetLevel(level scan.Level) { in.row.level = level }

// applyTextRole sets the model, level, time or status from a text column.
func (in *Interpreter) applyTextRole(c *Column, text []byte) {
	switch c.name.role {
	case modelRole:
		in.draft.SetBytes(record.Model, text)
	case messageRole:
		if len(text) <= len("warm-up run finished") && mayWarm(text) {
			in.row.tags |= c.words.tagsIn(text) & warmupTag
		}
	case requestRole:
		in.draft.SetBytes(record.RequestID, text)
	case levelRole:
		in.row.level = scan.LevelNamed(text)
		if in.row.level == scan.NoLevel {
			return
		}
	case statusRole:
		// Its first word is the status, and any more are the reason: "error: out of memory".
		_, end := nextWord(text, 0)
		in.row.tags |= c.words.tagsIn(text[:end]) & (failedTag | cancelledTag | discardTag | warmupTag)
	case noteRole:
		in.row.tags |= c.words.tagsIn(text) & (warmupTag | warmTag | coldTag | discardTag | failedTag | cancelledTag)
	case tagRole, runRole:
		words := c.words.lookUp(text)
		t := words.tags
		if words.plain > 1 {
			t = 0 // a sentence, such as a prompt
		}
		in.row.tags |= t
		in.row.numbered = in.row.numbered || c.name.role == runRole && t&(summaryTag|otherStatTag) == 0
	case warmupRole, discardRole, keepRole, successRole, errorRole, exitRole:
		in.applyWordRole(c, text)
	case stampRole, startRole, endRole:
		if !in.applyStamp(c, text) {
			return
		}
	case seriesRole:
		in.series = append(in.series[:0], text...)
		return
	default:
		if c.fix != nil && c.fix.isText() {
			in.draft.SetBytes(c.fix.field, text)
			c.roleUsed = true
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
	var lower [len("success")]byte
	switch string(scan.Lower(lower[:], text)) {
	case "yes", "y", "ok", "✓", "✅":
		in.applyFlagRole(c, c.name.role != errorRole || !strings.EqualFold(string(text), "ok"))
	case "success":
		in.applyFlagRole(c, c.name.role == successRole || c.name.role == keepRole)
	case "no", "n", "none", "✗", "❌":
		in.applyFlagRole(c, false)
	default:
		if c.name.role == errorRole || c.name.role == exitRole && c.name.ideas&derived != 0 { // "error_code", not "exit"
			in.row.tags |= failedTag
		}
	}
}

func (in *Interpreter) applyFlagRole(c *Column, v bool) {
	switch p := c.name.role; {
	case p == warmupRole && v:
		in.row.tags |= warmupTag
	case p == discardRole && v, p == keepRole && !v:
		in.row.tags |= discardTag
	case p == errorRole && v, p == successRole && !v:
		in.row.tags |= failedTag
	case p < warmupRole || p > errorRole:
		return
	}
	c.roleUsed = true
}

// applyNumberRole sets the status, level or time from a number, and reports whether it is no quantity besides.
func (in *Interpreter) applyNumberRole(c *Column, v float64) bool {
	switch c.name.role {
	case runRole:
		in.row.numbered = true
	case warmupRole, discardRole, keepRole, successRole, errorRole:
		if v == 0 || v == 1 {
			in.applyFlagRole(c, v == 1)
		}
	case exitRole, statusRole:
		if c.name.role == exitRole && v != 0 && v != 200 || v >= 400 && v < 600 {
			in.row.tags |= failedTag
		}
		c.roleUsed = true
	case levelRole:
		in.row.level = scan.LevelOfNumber(v)
		c.roleUsed = c.roleUsed || in.row.level != scan.NoLevel
	case stampRole, startRole, endRole:
		return in.applyClock(c, v)
	case seriesRole:
		in.series = record.Num(v).AppendJSON(in.series[:0])
	case foreignRole:
		in.row.foreign = in.row.foreign || !in.applyUnixTime(c, v) // an epoch may be a Unix time
	case batchRole:
		in.row.batch = v
	case modelRole:
		in.draft.SetText(record.Model, record.Num(v).String())
	default:
		if c.fix != nil && c.fix.isText() {
			in.draft.SetText(c.fix.field, record.Num(v).String())
			c.roleUsed = true
		}
	}
	return false
}

// A repeatLabel is a cell such as "small_run2", whose number only counts the repeats of "small".
type repeatLabel struct {
	column *Column
	stem   string
	run    int
}

func (in *Interpreter) noteRepeatLabel(c *Column, text []byte) {
	const separators = "_-. #"
	if c.name.role != noRole && c.name.role != tagRole && c.name.role != modelRole {
		return
	}
	end := len(text)
	for end > 0 && scan.IsDigit(text[end-1]) {
		end--
	}
	run, _ := scan.Int(text[end:])
	if end > 0 && !scan.IsLetter(text[end-1]) {
		end--
	}
	if end < len("a_run") || !endsRunWord[text[end-1]|0x20] {
		return
	}
	start := end
	for start > 0 && scan.IsLetter(text[start-1]) {
		start--
	}
	if end-start < len("run") || !IsRunWord(text[start:end]) {
		return
	}
	if stem := bytes.TrimRight(text[:start], separators); len(stem) > 0 && len(stem) < start {
		in.repeats = append(in.repeats, repeatLabel{c, string(stem), run})
	}
}

// endsRunWord has the last letters of the words that IsRunWord knows.
var endsRunWord = [256]bool{'n': true, 'l': true, 'p': true, 'r': true, 'd': true, 't': true}

// splitRepeatLabels leaves each such cell of a run its stem, and gives the run its number.
func (in *Interpreter) splitRepeatLabels() {
	for _, r := range in.repeats {
		in.draft.PutValue(r.column.stored, record.Str(r.stem))
		if r.column.name.role == modelRole {
			in.draft.SetText(record.Model, r.stem)
		}
		if !in.row.numbered {
			in.Number(in.Column("run"), float64(r.run))
		}
	}
}
