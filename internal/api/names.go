package api

import (
	"fmt"
	"strings"
)

// Names is the names that sources have taken.
type Names map[string]bool

// Take returns name, with a number after it if another source has it already.
func (taken Names) Take(name string) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	taken[free] = true
	return free
}

// SplitList splits what a user typed at its commas. It is never nil, since an empty list is not the same as none given.
func SplitList(s string) []string {
	items := []string{}
	for item := range strings.SplitSeq(s, ",") {
		if item := strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
