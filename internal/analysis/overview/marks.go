package overview

import (
	"slices"
	"sort"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const decodeDrop = "decode-drop"

// markLabels names the findings that happen at a place in the log. The others are about a whole source.
var markLabels = map[string]string{
	decodeDrop: "decode fell", "cache-miss": "cache miss", "context-overflow": "context overflow", "context-shift": "context shift",
	"truncated": "truncated", "cancelled": "cancelled", "unfinished": "unfinished", "out-of-memory": "out of memory",
	"kv-full": "KV cache full", "queueing": "queueing", "reloads": "reload", "throttling": "throttling", "outlier": "outlier",
	"partial-offload": "partly on the CPU",
}

func markOf(f doc.Finding) doc.Mark {
	m := doc.Mark{Label: markLabels[f.ID], Detail: f.Title, Severity: f.Severity, At: f.At}
	if before, after := f.Values["before_tps"], f.Values["after_tps"]; f.ID == decodeDrop && before > 0 {
		m.Label, m.Detail = human.Number(before)+" → "+human.In(record.TokensPerSecond, after), ""
		if lost := f.Values["lost_s"]; lost >= 1 {
			m.Detail = "about " + human.RoughSeconds(lost) + " lost"
		}
	}
	return m
}

const mostMarks = 12

// marks places findings on the X of a chart of rows: each at the first record from its line on.
// With ids, it takes only those findings.
func marks(findings []doc.Finding, rows record.Rows, x reading, ids ...string) []doc.Mark {
	var all []doc.Mark
	for _, source := range bySource(rows) {
		for _, f := range findings {
			if markLabels[f.ID] == "" || f.At.Source != source.At(0).Source() || f.At.Line == 0 || !wanted(f, ids) || len(all) == mostMarks {
				continue
			}
			i := min(firstFrom(source, f.At.Line), source.Len()-1)
			if i == 0 && f.ID == "partial-offload" {
				continue // it holds from the start
			}
			m, ok := markOf(f), false
			if m.From, ok = x.of(i, source.At(i)); !ok {
				continue
			}
			if last := firstFrom(source, f.EndLine+1) - 1; last > i && isStretch(f) {
				m.To, _ = x.of(last, source.At(last))
			}
			all = append(all, m)
		}
	}
	return all
}

func wanted(f doc.Finding, ids []string) bool {
	return len(ids) == 0 || slices.Contains(ids, f.ID)
}

// isStretch reports whether a finding lasts from its first line to its last, rather than counting events between them.
func isStretch(f doc.Finding) bool { return f.ID == decodeDrop }

// firstFrom returns the position of one source's first record at or after a line.
func firstFrom(rows record.Rows, line int) int {
	return sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Line() >= line })
}
