package vocab

import (
	"bytes"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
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
	otherStatTag // a sum, or a percentile that no field holds
	firstStatTag // followed by one for each other statistic

	statTags = (firstStatTag<<(record.Max+1) - 1) &^ (firstStatTag - 1)
)

var tagWords = func() map[string]tags {
	byWord := invert(map[tags]string{
		warmupTag:    "warmup warmups warming preheat burnin",
		warmTag:      "warm",
		coldTag:      "cold",
		discardTag:   "discard discarded skip skipped outlier reject rejected excluded ignored invalid dropped",
		runTag:       "run trial rep repeat iter iteration round",
		waitTag:      "wait waiting sleep sleeping pause paused cooldown cooling",
		failedTag:    "fail failed failure error err oom timeout crash crashed killed",
		cancelledTag: "cancel cancelled canceled abort aborted interrupted",
		otherStatTag: "p25 p75 p90 p999",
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

// IsFailure reports whether a cell says that its run failed, as "OOM" in place of a speed does.
func IsFailure(cell []byte) bool { return tagsIn(cell) == failedTag }

// IsPhaseTag reports whether a word says that its row is about prefill or decode alone.
func IsPhaseTag(word []byte) bool { return tagsIn(word)&(prefillTag|decodeTag) != 0 }

// IsRunWord reports whether a word comes before a run's number, as "Trial" does.
func IsRunWord(word []byte) bool { return tagsIn(word) == runTag }

// IsStatistic reports whether a label is a statistic, such as "median".
func IsStatistic(label string) bool {
	word := strings.ToLower(label)
	_, ok := statWords[word]
	return ok || isPercentile(strings.Replace(word, ".", "", 1))
}

// A tagCache remembers the tags of a few texts, since logs repeat themselves.
type tagCache struct {
	slots *[16]tagged
}

type tagged struct {
	text  []byte
	tags  tags
	plain int // see plainWords; counted only where there are tags
}

func (c *tagCache) tagsIn(text []byte) tags { return c.lookUp(text).tags }

func (c *tagCache) lookUp(text []byte) tagged {
	if len(text) == 0 {
		return tagged{}
	}
	if c.slots == nil {
		c.slots = new([16]tagged)
	}
	slot := &c.slots[(len(text)+int(text[0])*3+int(text[len(text)-1])*5)%len(c.slots)]
	if string(text) != string(slot.text) {
		slot.text, slot.tags, slot.plain = append(slot.text[:0], text...), tagsIn(text), 0
		if slot.tags != 0 {
			slot.plain = plainWords(text)
		}
	}
	return *slot
}

var phaseWords = invert(map[tags]string{prefillTag: "prefill pp", decodeTag: "decode tg generation"})

// Some tag words are also common in the names of tests and machines: "M4 Max", "error handling".
var (
	commonWords   = invert(map[bool]string{true: "min max minimum maximum total overall best std sd skip invalid dropped ignored error err timeout crash wait"})
	linkingWords  = invert(map[bool]string{true: "of over across all runs trials up dev"})
	negatingWords = invert(map[bool]string{true: "no without after excluding excl post"}) // "after warm-up" is no warm-up
)

func tagsIn(text []byte) tags {
	var lower [len("interrupted")]byte
	if t := phaseWords[string(scan.Lower(lower[:], bytes.TrimRight(text, "0123456789 ")))]; t != 0 {
		return t
	}
	var sure, doubtful, previous tags
	others := 0
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		word := scan.Lower(lower[:], text[start:end])
		t := tagWords[string(word)]
		joined := end < len(text) && (text[end] == '_' || text[end] == '-') || start > 0 && (text[start-1] == '_' || text[start-1] == '-')
		switch {
		case previous == warmTag && string(word) == "up":
			sure |= warmupTag
		case negatingWords[string(word)]:
			return sure
		case t == 0 && !linkingWords[string(word)], t&summaryTag != 0 && (joined || others > 1):
			others++
		case commonWords[string(word)] && (t&summaryTag != 0 || text[end-1] > 'Z'): // a SKIP in capitals is meant
			doubtful |= t
		default:
			sure |= t
		}
		previous = t
	}
	if others > 0 {
		return sure
	}
	return sure | doubtful
}

// nextWord finds the next run of letters, or a percentile such as p95, from index i on.
func nextWord(text []byte, i int) (start, end int) {
	for i < len(text) && !scan.IsLetter(text[i]) {
		i++
	}
	for start = i; i < len(text) && (scan.IsLetter(text[i]) || text[start]|0x20 == 'p' && scan.IsDigit(text[i])); {
		i++
	}
	return start, i
}

// plainWords counts the words of a text, up to any bracket, that have only letters and say nothing about its row.
func plainWords(text []byte) int {
	text, _, _ = bytes.Cut(text, []byte("("))
	n := 0
	for field := range bytes.FieldsSeq(text) {
		field = bytes.TrimRight(field, ".,:;?!")
		var lower [len("interrupted")]byte
		word := scan.Lower(lower[:], field)
		if start, end := nextWord(field, 0); start == 0 && end == len(field) && tagWords[string(word)] == 0 && !linkingWords[string(word)] && ideas[string(word)] == 0 {
			n++
		}
	}
	return n
}

// Label gives the row the cell in a table's first column, which may say what the row is. "Median (3 runs)"
// does; "Qwen Max" does not, and nor does the prompt "Average rainfall in Spain".
func (in *Interpreter) Label(c *Column, cell []byte) {
	first := cell
	if i := bytes.IndexByte(cell, ' '); i >= 0 && !bytes.EqualFold(cell[i:min(i+len(" up"), len(cell))], []byte(" up")) {
		first = cell[:i]
	}
	t, others := in.words.tagsIn(first), 0
	if t != 0 && bytes.IndexByte(cell, ' ') > 0 {
		others = plainWords(cell)
	}
	if t == summaryTag && bytes.HasPrefix(bytes.ToLower(first), []byte("total")) {
		t = otherStatTag // a spreadsheet's sums, which are no means
		if others == 0 && c.name.role != tagRole {
			in.row.numbered = false // its run numbers were summed too
		}
	}
	if others == 0 || others == 1 && !c.name.isFreeText {
		in.row.tags |= t
	}
}
