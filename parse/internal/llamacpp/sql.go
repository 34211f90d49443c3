package llamacpp

import (
	"bytes"
	"strings"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// sqlLine reads the schema, and "INSERT INTO llama_bench (NAMES) VALUES ('VALUES');".
func (b *bench) sqlLine(m *message) bool {
	t := m.text
	isColumn := scan.HasAnyPrefix(t[bytes.IndexByte(t, ' ')+1:], "TEXT", "INTEGER", "REAL")
	switch {
	case scan.HasPrefix(t, "CREATE TABLE") && m.line.Next() != nil && dialect.Has(m.line.Next().Text, "build_commit"):
		b.end()
		b.inSchema = true
		return true
	case b.inSchema && (isColumn || string(t) == ");"):
		b.inSchema = isColumn
		return true
	case !scan.HasPrefix(t, "INSERT INTO") || !dialect.Has(t, "avg_ts"):
		return false
	}
	head, tail, _ := bytes.Cut(t, []byte("VALUES"))
	names := strings.Split(strings.ReplaceAll(between(head, "(", ")"), " ", ""), ",")
	values := strings.Split(strings.ReplaceAll(between(tail, "('", "')"), "','", "', '"), "', '")
	if len(values) != len(names) {
		b.s.Problem(m.line.Number, "A statement of llama-bench is cut off.")
		return true
	}
	b.dataRow(resultOfCells(names, values), nil, m.line.Number)
	return true
}
