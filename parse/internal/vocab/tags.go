package vocab

import (
	"bytes"
	"strings"

	"tokscope/internal/record"
	"tokscope/parse/internal/scan"
)

// tags is what the words of a row say about it.
type tags uint32

const (
	warmupTag tags = 1 << iota
	warmTag        // a warm-up, unless the log also has cold runs
	coldTag
	discardTag
	runTag
	waitTag
	failedTag
	cancelledTag
	prefillTag // the row is about that phase alone
	decodeTag
	summaryTag
	firstStatTag // followed by one for each other statistic

	statTags = (firstStatTag<<(record.Max+1) - 1) &^ (firstStatTag - 1)
)

var tagWords = func() map[string]tags {
	byWord := invert(map[tags]string{
		warmupTag:    "warmup warmups warming preheat burnin",
		warmTag:      "warm",
		coldTag:      "cold",
		discardTag:   "discard discarded skip skipped outlier reject rejected excluded ignored invalid dropped",
		runTag:       "run trial rep iter iteration round",
		waitTag:      "wait waiting sleep sleeping pause paused cooldown cooling",
		failedTag:    "fail failed failure error err oom timeout crash crashed killed",
		cancelledTag: "cancel cancelled canceled abort aborted interrupted",
		summaryTag:   "summary total totals overall aggregate best",
	})
	for word, stat := range statWords {
		if word != "peak" && word != "med" {
			byWord[word] = summaryTag | firstStatTag<<stat
		}
	}
	return byWord
}()

// stat returns the one statistic that the tags name.
func (t tags) stat() (record.Stat, bool) {
	for s := record.Mean; s <= record.Max && t&statTags != 0; s++ {
		if t&(firstStatTag<<s) != 0 {
			return s, true
		}
	}
	return record.Mean, false
}

// Words gives the row text that belongs to no name, such as "WARM", "Median (3 runs):" or the
// label in a table's first column. It may say what kind of row this is. It is not stored.
func (in *Interpreter) Words(text []byte) { in.row.tags |= in.words.tagsIn(text) }

// Covers says that the row stands beside runs, so its figures, if it has any, are their summary.
func (in *Interpreter) Covers() { in.row.covers = true }

// ExpectCold says that the log has cold runs, so its warm ones are measurements and not warm-ups.
func (in *Interpreter) ExpectCold() { in.sawCold = true }

// IsTag reports whether a label only says what role its rows have, as "warmup" and "summary" do.
func IsTag[T scan.Chars](label T) bool {
	return tagsIn([]byte(label))&(warmupTag|discardTag|summaryTag|failedTag) != 0
}

// IsPhaseTag reports whether a word says that its row is about prefill or decode alone.
func IsPhaseTag(word []byte) bool { return tagsIn(word)&(prefillTag|decodeTag) != 0 }

// IsRunWord reports whether a word comes before a run's number, as "Trial" does.
func IsRunWord(word []byte) bool { return tagsIn(word) == runTag }

// IsStatistic reports whether a label is a statistic, such as "median".
func IsStatistic(label string) bool {
	word := strings.ToLower(label)
	_, ok := statWords[word]
	return ok || isPercentile(word)
}

// A tagCache remembers the tags of the last text, since logs repeat themselves.
type tagCache struct {
	text []byte
	tags tags
}

func (c *tagCache) tagsIn(text []byte) tags {
	if string(text) != string(c.text) {
		c.text, c.tags = append(c.text[:0], text...), tagsIn(text)
	}
	return c.tags
}

var phaseWords = invert(map[tags]string{prefillTag: "prefill pp", decodeTag: "decode tg generation"})

func tagsIn(text []byte) tags {
	var found, previous tags
	var lower [len("interrupted")]byte
	if t := phaseWords[string(fold(lower[:], bytes.TrimRight(text, "0123456789 ")))]; t != 0 {
		return t
	}
	words := 0
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && (scan.IsLetter(text[i]) || i > start && text[start]|0x20 == 'p' && scan.IsDigit(text[i])) {
			i++
		}
		if i == start {
			continue
		}
		word := fold(lower[:], text[start:i])
		t := tagWords[string(word)]
		joined := i < len(text) && (text[i] == '_' || text[i] == '-') || start > 0 && (text[start-1] == '_' || text[start-1] == '-')
		switch {
		case previous == warmTag && string(word) == "up":
			t = warmupTag
		case string(word) == "no" || string(word) == "without" || string(word) == "after" || string(word) == "excluding" || string(word) == "excl":
			return found // "after warm-up" is no warm-up
		case t&summaryTag != 0 && (joined || words > 1):
			t = 0 // qwen-max, "Apple M4 Max"
		}
		found, previous = found|t, t
		words++
	}
	return found
}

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
		if len(text) <= len("warm-up run finished") {
			in.row.tags |= c.words.tagsIn(text) & warmupTag
		}
	case requestPart:
		in.draft.SetBytes(record.RequestID, text)
	case levelPart:
		if in.row.level = Level(text); in.row.level == "" {
			return
		}
	case statusPart:
		in.row.tags |= c.words.tagsIn(text) & (failedTag | cancelledTag | discardTag | warmupTag)
	case tagPart, runPart:
		t := c.words.tagsIn(text)
		in.row.tags |= t
		in.row.numbered = in.row.numbered || c.name.part == runPart && t&summaryTag == 0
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
	case trainingPart:
		in.row.training = true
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
