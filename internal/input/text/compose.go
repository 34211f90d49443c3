package text

import (
	"bytes"
	"slices"

	"tokscope/internal/model/scan"
)

// services holds the names that Docker Compose puts before each line, as in "llama-1  | ".
// One line cannot tell them from the first column of a table, so they are learnt from the
// start of the source. It is nil where there are none.
type services map[string]bool

func (s services) has(name []byte) bool {
	return name != nil && (s[string(name)] || isReplica(name))
}

// isReplica reports whether name ends as Compose's own container names do: web-1, app_web_2.
func isReplica(name []byte) bool {
	stem := bytes.TrimRight(name, "0123456789")
	n := len(stem)
	return n > 1 && n < len(name) && len(name)-n <= 2 && (stem[n-1] == '-' || stem[n-1] == '_')
}

// composePrefix returns the name in a leading "name | ", and that prefix's length.
func composePrefix(b []byte) (name []byte, width int) {
	i := 0
	for i < len(b) && (isLetter(b[i]) || i > 0 && (isDigit(b[i]) || b[i] == '-' || b[i] == '_' || b[i] == '.')) {
		i++
	}
	bar := i
	for bar < len(b) && b[bar] == ' ' {
		bar++
	}
	if i == 0 || bar == i || bar == len(b) || b[bar] != '|' || throughSpace(b, bar+1) == 0 {
		return nil, 0
	}
	return b[:i], throughSpace(b, bar+1)
}

// learnServices finds the Compose names in lines that have been peeled of other prefixes.
func learnServices(lines []Line) services {
	// Only the first part of a line that is redrawn has a prefix.
	lines = slices.CompactFunc(slices.Clone(lines), func(a, b Line) bool { return a.Number == b.Number })
	var found services
	for start := 0; start < len(lines); {
		end := start
		for end < len(lines) && bytes.IndexByte(lines[end].Text, '|') >= 0 {
			end++
		}
		if block := lines[start:end]; len(block) > 0 && !isTable(block) {
			for i := range block {
				name, _ := composePrefix(block[i].Text)
				if name == nil || scan.LevelNamed(name) != scan.NoLevel {
					continue
				}
				if found == nil {
					found = services{}
				}
				found[string(name)] = true
			}
		}
		start = end + 1
	}
	return found
}

// isTable reports whether a run of lines that all hold a bar is a table with no outer bars.
func isTable(block []Line) bool {
	first, _ := composePrefix(block[0].Text)
	bars := bytes.Count(block[0].Text, []byte("|"))
	named, sameBars, firstRepeats := 0, true, false
	for i := range block {
		text := block[i].Text
		if len(bytes.Trim(text, "-:|+ ")) == 0 && text[0] != '|' {
			return true
		}
		name, _ := composePrefix(text)
		if name != nil {
			named++
		}
		sameBars = sameBars && bytes.Count(text, []byte("|")) == bars
		firstRepeats = firstRepeats || i > 0 && bytes.Equal(name, first)
	}
	switch {
	case named*2 < len(block):
		return true
	case isReplica(first):
		return false
	case len(block) == 1:
		return bars > 1 || len(block[0].Text) < 40
	}
	return sameBars && !firstRepeats
}
