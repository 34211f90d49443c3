package usage

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A Report is the usage of each group.
type Report struct {
	By   []string
	Rows []Totals
	// Text gives the totals and the load at which queueing began, in sentences.
	Text string
}

// NewReport groups the usage of the shown records. It returns an error for a name that no record has.
func NewReport(data *dataset.Dataset, by []string) (Report, error) {
	fields := slices.DeleteFunc(slices.Clone(by), func(name string) bool {
		return bucketSeconds[name] > 0 || name == record.Instance.Name() || name == record.Model.Name()
	})
	if err := dataset.CheckNames(data.Matched, fields...); err != nil {
		return Report{}, err
	}
	return Report{By: by, Rows: By(data, by...), Text: summary(data)}, nil
}

// A figure is a column of the report.
type figure struct {
	name, title string
	unit        record.Unit
	of          func(Totals) record.Value
}

var figures = []figure{
	{"requests", "Requests", record.Count, func(t Totals) record.Value { return t.Requests }},
	{"failed", "Failed", record.Count, func(t Totals) record.Value { return t.Failed }},
	{"prompt_tokens", "Prompt tokens", record.Tokens, func(t Totals) record.Value { return t.PromptTokens }},
	{"output_tokens", "Output tokens", record.Tokens, func(t Totals) record.Value { return t.OutputTokens }},
	{"busy_s", "Busy", record.Seconds, func(t Totals) record.Value { return t.BusyS }},
	{"busy_share", "Busy share", record.Fraction, func(t Totals) record.Value { return t.BusyShare }},
	{"input_throughput", "Input", record.TokensPerSecond, Totals.InputThroughput},
	{"output_throughput", "Output", record.TokensPerSecond, Totals.OutputThroughput},
	{"running_max", "Peak running", record.Count, func(t Totals) record.Value { return t.Running }},
	{"waiting_max", "Peak waiting", record.Count, func(t Totals) record.Value { return t.Waiting }},
	{"kv_usage_max", "Peak KV cache", record.Fraction, func(t Totals) record.Value { return t.KVUsage }},
}

// AppendJSONL appends a JSON object and a newline for each row.
func (r Report) AppendJSONL(b []byte) []byte {
	for _, t := range r.Rows {
		members := make([]dataset.Member, len(figures))
		for i, f := range figures {
			members[i] = dataset.Member{Name: f.name, Value: f.of(t)}
		}
		b = dataset.AppendKeyed(b, r.By, t.Key, members)
	}
	return b
}

// Table returns the report for people, without the columns that no row fills.
func (r Report) Table() doc.Table {
	table := doc.Table{Title: "Usage"}
	terms := make([]string, len(r.By))
	for i, name := range r.By {
		terms[i] = dataset.Term(name)
		table.Columns = append(table.Columns, doc.Column{Title: human.Capital(terms[i])})
	}
	if len(terms) > 0 {
		table.Title += " by " + human.List(terms)
	}
	filled := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool {
		return !slices.ContainsFunc(r.Rows, func(t Totals) bool { return f.of(t).Present() })
	})
	for _, f := range filled {
		if f.unit == record.TokensPerSecond {
			table.Note = "Throughput is over the busy time."
		}
		table.Columns = append(table.Columns, doc.Column{Title: strings.TrimSpace(f.title + " " + human.Symbol(f.unit)), Numeric: true, Unit: f.unit})
	}
	for _, t := range r.Rows {
		row := doc.Row{At: t.At}
		for i, name := range r.By {
			row.Cells = append(row.Cells, dataset.Cell(name, t.Key[i]))
		}
		for _, f := range filled {
			cell := doc.TextCell(human.Missing)
			if x, ok := f.of(t).Num(); ok {
				cell = doc.NumberCell(human.Bare(f.unit, x), x)
			}
			row.Cells = append(row.Cells, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
