// Package complete offers field names for the word being typed in a filter.
package complete

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/filter"
)

const (
	maxOffers = 8
	operators = "=!<>~"
)

// A Word is the name under the caret. The zero Word is none: the caret is in a value, in quotes or between terms.
type Word struct {
	before, typed, after string
}

// At returns the Word at a byte offset in text.
func At(text string, caret int) Word {
	head := text[:caret]
	start := strings.LastIndexByte(head, ' ') + 1
	if strings.HasPrefix(head[start:], "!") {
		start++
	}
	if strings.Count(head, `"`)%2 == 1 || strings.ContainsAny(head[start:], operators+`"`) {
		return Word{}
	}
	end := len(text)
	if i := strings.IndexAny(text[caret:], operators+" "); i >= 0 {
		end = caret + i
	}
	return Word{text[:start], head[start:], text[end:]}
}

// Offers returns the names that hold the word, first those that begin with it.
func (w Word) Offers(names []string) []string {
	if w.typed == "" {
		return nil
	}
	var begin, hold []string
	for _, name := range names {
		switch i := strings.Index(strings.ToLower(name), strings.ToLower(w.typed)); {
		case name == w.typed || i < 0:
		case i == 0:
			begin = append(begin, name)
		default:
			hold = append(hold, name)
		}
	}
	offers := slices.Concat(begin, hold)
	return offers[:min(len(offers), maxOffers)]
}

// Replace returns the text with name for the word, and the offset just after the name.
func (w Word) Replace(name string) (text string, caret int) {
	head := w.before + strings.TrimSuffix(filter.Term(name, "=", "x"), "=x") // quoted as the filter needs
	return head + w.after, len(head)
}
