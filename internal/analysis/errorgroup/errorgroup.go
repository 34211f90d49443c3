// Package errorgroup tells a log's distinct errors apart. An error is known by its innermost cause
// where it has a stack trace, by its status and route where it is a web request, and else by the
// pattern of its message. The findings, the Overview and the Log tab all count these same groups.
package errorgroup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/patterns"
	"tokscope/internal/model/record"
)

// The names under which readers keep a record's stack trace.
const (
	exceptionName  = "exception"
	causeName      = "cause" // the innermost, where that is another
	traceLinesName = "trace_lines"
)

// mostGroups bounds the groups. Past it, errors are told apart by their pattern alone.
const mostGroups = 2 * patterns.Max

// A Group is the records of one distinct error or warning, in their order.
type Group struct {
	record.Rows
	Message string // of the first
	Cause   string // the first's innermost exception, unless Message says it
	// IsStatus says that the errors are web requests, and Message names their status and route.
	IsStatus bool
}

type key struct {
	pattern   int
	exception string // its type
	status    float64
	route     string
}

// Find returns the groups of the records that have a level, the commonest first.
func Find(rows record.Rows, level string) []Group {
	rows = rows.Matching(record.Level.Name(), func(v record.Value) bool { return v.String() == level })
	if rows.Len() == 0 {
		return nil
	}
	grouper := patterns.NewGrouper()
	var text []byte
	for r := range rows.All() {
		text = append(text[:0], Cause(r)...)
		if len(text) == 0 && !isAccessLine(r) {
			text = append(text, messageOf(r)...)
		}
		grouper.Add(text)
	}
	set := grouper.Set()

	codes, index := make([]int32, rows.Len()), map[key]int32{}
	for i := range codes {
		k := keyOf(rows.At(i), set.Of(i+1))
		if _, known := index[k]; !known && len(index) >= mostGroups {
			k = key{pattern: k.pattern}
		}
		code, known := index[k]
		if !known {
			code = int32(len(index))
			index[k] = code
		}
		codes[i] = code
	}
	var groups []Group
	for _, members := range rows.Split(codes, len(index)) {
		groups = append(groups, describe(members))
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Len(), a.Len()) })
	return groups
}

func keyOf(r record.Row, pattern int) key {
	kind, _, _ := strings.Cut(Cause(r), ":")
	if kind == "" && isAccessLine(r) {
		return key{status: r.Or(record.HTTPStatus, 0), route: r.Text(record.Route)}
	}
	return key{pattern: pattern, exception: kind}
}

// isAccessLine reports whether r is a web request whose message, if it has one, only repeats its path or its status.
func isAccessLine(r record.Row) bool {
	status, ok := r.Num(record.HTTPStatus)
	if !ok || !r.Has(record.Route) {
		return false
	}
	message := r.Text(record.Message)
	return message == "" || strings.Contains(message, strconv.Itoa(int(status))) && strings.Contains(message, "/")
}

func messageOf(r record.Row) string {
	if message := r.Text(record.Message); message != "" || r.Table().LineText == nil {
		return message
	}
	return r.Table().LineText(r.Line())
}

// withoutLogger drops the process, thread and logger that Spring Boot puts between the level and the message.
func withoutLogger(message string) string {
	if logger, rest, found := strings.Cut(message, " : "); found && strings.Contains(logger, "--- [") {
		return rest
	}
	return message
}

func describe(members record.Rows) Group {
	first := members.At(0)
	g := Group{Rows: members, Message: withoutLogger(strings.TrimSpace(messageOf(first))), Cause: Cause(first)}
	if g.Cause == "" && isAccessLine(first) {
		g.IsStatus = true
		g.Message = "Status " + strconv.Itoa(int(first.Or(record.HTTPStatus, 0))) + " on " + first.Text(record.Route)
	}
	if strings.Contains(g.Message, g.Cause) {
		g.Cause = ""
	}
	return g
}

// IsInferred reports whether the level of the group's first record comes from its words, and is not stated.
func (g Group) IsInferred() bool { return g.At(0).Text(record.LevelSource) == record.Inferred }

// LastLine returns the last line of a record's stack trace, or its own.
func LastLine(r record.Row) int {
	lines, _ := r.Get(traceLinesName).Num()
	return r.Line() + int(lines)
}

// CauseLine returns the line of a record's stack trace that states its innermost cause, or else its own line.
func CauseLine(r record.Row) int {
	cause, lineText := Cause(r), r.Table().LineText
	for line := LastLine(r); cause != "" && lineText != nil && line > r.Line(); line-- {
		if strings.Contains(lineText(line), cause) {
			return line
		}
	}
	return r.Line()
}

// Cause returns the innermost exception of a record's stack trace, or "".
func Cause(r record.Row) string {
	if !r.Get(exceptionName).Present() {
		return "" // a "cause" beside no exception is a field of the log's own
	}
	return cmp.Or(r.Get(causeName).String(), r.Get(exceptionName).String())
}
