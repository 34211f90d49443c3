package diff

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/model/scan"
)

// versionChanges finds the versions that differ in lines that both runs print equally often, as an installer's are.
func versionChanges(good, bad *Run) []Change {
	var changes []Change
	for _, e := range bad.entries {
		other := good.byKey[e.key]
		if other == nil || e.count != 1 || other.count != 1 || e.message == other.message {
			continue
		}
		before, after := versionsIn(other.message), versionsIn(e.message)
		for _, v := range after {
			i := slices.IndexFunc(before, func(b version) bool { return b.name == v.name })
			isListed := slices.ContainsFunc(changes, func(c Change) bool { return c.Name == v.name })
			if i >= 0 && !slices.Contains(before, v) && !isListed {
				changes = append(changes, Change{Kind: Option, Name: v.name, Value: v.number, BaseValue: before[i].number, Line: e.line, fromText: true})
			}
		}
	}
	return changes
}

type version struct{ name, number string }

// versionsIn reads "name-1.2.3", "name==1.2.3", "name@1.2.3" and "name v1.2.3".
func versionsIn(message string) []version {
	var versions []version
	previous := ""
	for _, word := range strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" \t,;()\"'", r) }) {
		if name, number := cutVersion(word); number != "" && cmp.Or(name, previous) != "" {
			versions = append(versions, version{cmp.Or(name, previous), number})
		}
		if word != "version" {
			previous = word
		}
	}
	return versions
}

// cutVersion finds three numbers joined by dots. Four are an address.
func cutVersion(word string) (name, number string) {
	for start := range len(word) {
		if !scan.IsDigit(word[start]) || start > 0 && !strings.ContainsRune("-=@v", rune(word[start-1])) {
			continue
		}
		rest := strings.TrimLeft(word[start:], "0123456789.")
		number = strings.TrimRight(word[start:len(word)-len(rest)], ".")
		if strings.Count(number, ".") == 2 && !strings.ContainsAny(word[:start], `/\`) {
			return strings.TrimRight(strings.TrimSuffix(word[:start], "v"), "-=@"), number
		}
	}
	return "", ""
}
