package engine

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"

	"tokscope/internal/input/text"
	"tokscope/internal/model/view"
)

// mostMatches is how many matches are marked in one line.
const mostMatches = 20

// A lineSearch is what the Log tab's search box asks for, in any letter case. Nil finds every line.
type lineSearch struct {
	pattern *regexp.Regexp
	// phrase stands in every match. It is found far faster than the pattern, which it replaces where literal is set.
	phrase  text.Search
	literal bool
}

func newLineSearch(place view.Place) (*lineSearch, error) {
	if place.Search == "" {
		return nil, nil
	}
	expression := place.Search
	if !place.Regexp {
		expression = regexp.QuoteMeta(expression)
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if mistake := new(syntax.Error); errors.As(err, &mistake) {
		return nil, fmt.Errorf("%s in “%s”", mistake.Code, mistake.Expr)
	}
	pattern, err := regexp.Compile("(?i)" + expression)
	if err != nil {
		return nil, err
	}
	return &lineSearch{pattern, text.NewSearch(requiredPhrase(tree)), tree.Op == syntax.OpLiteral}, nil
}

// requiredPhrase returns the longest literal text that every match of an expression holds, or "".
func requiredPhrase(tree *syntax.Regexp) string {
	longest := ""
	switch tree.Op {
	case syntax.OpLiteral:
		longest = string(tree.Rune)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if phrase := requiredPhrase(part); len(phrase) > len(longest) {
				longest = phrase
			}
		}
	default:
	}
	return longest
}

func (s *lineSearch) matches(line []byte) bool {
	return s.phrase.InBytes(line) && (s.literal || s.pattern.Match(line))
}

// find returns where up to n matches begin and end.
func (s *lineSearch) find(line string, n int) [][2]int {
	if s == nil {
		return nil
	}
	var found [][2]int
	for _, m := range s.pattern.FindAllStringIndex(line, n) {
		if m[1] > m[0] {
			found = append(found, [2]int(m))
		}
	}
	return found
}
