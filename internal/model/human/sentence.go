package human

import (
	"slices"
	"strings"
)

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}

// Either joins alternatives: "a, b or c".
func Either(words []string) string {
	last := max(len(words)-1, 0)
	return Join(" or ", strings.Join(words[:last], ", "), strings.Join(words[last:], ""))
}

// Were begins a sentence: "1 request was", "3 requests were".
func Were(n int, noun string) string {
	if n == 1 {
		return Plural(n, noun) + " was"
	}
	return Plural(n, noun) + " were"
}

// InSentence lowers the first letter of a title, unless it begins with an abbreviation such as KV.
func InSentence(title string) string {
	if len(title) > 1 && title[1] >= 'a' && title[1] <= 'z' {
		return strings.ToLower(title[:1]) + title[1:]
	}
	return title
}
