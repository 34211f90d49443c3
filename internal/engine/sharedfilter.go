package engine

import (
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// mostListedLines bounds the filter that replaces one on hidden text.
const mostListedLines = 5000

// filter returns a filter that selects in the copy, under the view w, the lines that the given one selects under v.
func (c *viewCarrier) filter(v, w view.View, given, what string) string {
	if strings.TrimSpace(given) == "" {
		return ""
	}
	v.Filter = given
	rows, err := (&Engine{sources: c.from.sources}).Rows(v)
	if err != nil {
		c.out.FilterDropped = true
		c.warn(mistakeWarning(what))
		return ""
	}
	want, lost := c.keptLines(c.from, rows)
	if lost > 0 {
		c.warn("The " + what + " also selects " + human.Plural(lost, "line") + " that this share leaves empty. Share the whole log to include them.")
	}
	for i, candidate := range []string{c.hide(given), c.lineFilter(want, rows)} {
		w.Filter = candidate
		got, err := c.to.Rows(w)
		if err != nil || candidate == "" {
			continue
		}
		if lines, _ := c.keptLines(c.to, got); slices.EqualFunc(lines, want, slices.Equal) && (i > 0 || c.isShared(candidate)) {
			c.out.byLines = c.out.byLines || i > 0
			return candidate
		}
	}
	c.out.FilterDropped = true
	c.warn("The " + what + " depends on hidden text, and is left out, so the receiver sees other records than you do.")
	return ""
}

func mistakeWarning(what string) string {
	return "The " + what + " has a mistake in it, and is left out."
}

// keptLines lists, for each source, the lines of rows that the share keeps, and counts the others.
func (c *viewCarrier) keptLines(e *Engine, rows record.Rows) (lines [][]int, lost int) {
	lines = make([][]int, len(e.sources))
	name, i := "", 0
	for r := range rows.All() {
		if r.Source() != name {
			name, i = r.Source(), e.index(r.Source())
		}
		if kept := c.copied.kept[i]; kept != nil && !kept.Has(r.Line()) {
			lost++
		} else {
			lines[i] = append(lines[i], r.Line())
		}
	}
	for i := range lines {
		slices.Sort(lines[i])
		lines[i] = slices.Compact(lines[i])
	}
	return lines, lost
}

// lineFilter returns a filter that lists the lines, or "" where they are too many.
func (c *viewCarrier) lineFilter(lines [][]int, rows record.Rows) string {
	if rows.Len() > mostListedLines {
		return ""
	}
	var alternatives []string
	for i, numbers := range lines {
		if len(numbers) == 0 {
			continue
		}
		written := make([]string, len(numbers))
		for k, n := range numbers {
			written[k] = strconv.Itoa(n)
		}
		terms := record.LineField.Name() + "=" + strings.Join(written, ",")
		if len(lines) > 1 {
			terms = filter.Term(record.SourceField.Name(), "=", c.to.sources[i].info.Name) + " " + terms
		}
		alternatives = append(alternatives, terms)
	}
	if len(alternatives) == 0 {
		return record.LineField.Name() + "=0"
	}
	return strings.Join(alternatives, " or ")
}
