package overview_test

import (
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/analysis/overview"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

type (
	numbers map[record.Field]float64
	texts   map[record.Field]string
)

// A source is a log made record by record, each on a line of its own.
type source struct {
	*record.Builder
	format string
	line   int
}

func newSource(name, format string) *source {
	b := record.NewBuilder(name)
	sweeptest.Declare(b)
	return &source{Builder: b, format: format}
}

func (s *source) draft(kind record.Kind, n numbers, words texts) *record.Draft {
	s.line++
	d := s.Draft(s.format, kind, s.line)
	for f, v := range n {
		d.Set(f, v)
	}
	for f, v := range words {
		d.SetText(f, v)
	}
	return d
}

func (s *source) add(kind record.Kind, n numbers, words texts) { s.Add(s.draft(kind, n, words)) }

func (s *source) table() *record.Table {
	t := s.Finish()
	t.Lines, t.Formats = s.line, []record.Claim{{Format: s.format, Lines: s.line}}
	return t
}

func build(tables ...*record.Table) doc.Document {
	rows := record.All(tables...)
	return overviewOf(dataset.Of(rows), findings.Judge(dataset.Of(rows)))
}

// wantFigures looks for headline figures, each as "Label: value unit (note)". A want may leave out its note.
func wantFigures(t *testing.T, d doc.Document, want ...string) {
	t.Helper()
	var got []string
	for _, f := range d.Figures {
		got = append(got, strings.TrimSpace(f.Label+": "+f.Value+" "+f.Unit)+" ("+f.Note+")")
	}
	for _, w := range want {
		if !slices.ContainsFunc(got, func(g string) bool { return g == w || strings.HasPrefix(g, w+" (") }) {
			t.Errorf("no figure %q among\n%s", w, strings.Join(got, "\n"))
		}
	}
}

func chartsOf(d doc.Document) []doc.Chart {
	var charts []doc.Chart
	for _, s := range d.Sections {
		charts = append(charts, s.Charts...)
	}
	return charts
}

func chartNamed(t *testing.T, d doc.Document, title string) doc.Chart {
	t.Helper()
	var titles []string
	for _, c := range chartsOf(d) {
		if c.Title == title {
			return c
		}
		titles = append(titles, c.Title)
	}
	t.Fatalf("no chart %q among %q", title, titles)
	return doc.Chart{}
}

func tableNamed(t *testing.T, d doc.Document, title string) doc.Table {
	t.Helper()
	for _, s := range d.Sections {
		if i := slices.IndexFunc(s.Tables, func(t doc.Table) bool { return t.Title == title }); i >= 0 {
			return s.Tables[i]
		}
	}
	t.Fatalf("no table %q", title)
	return doc.Table{}
}

// wantTable compares a table's heading and first rows, with the cells joined by bars.
func wantTable(t *testing.T, d doc.Document, title string, want ...string) {
	t.Helper()
	table := tableNamed(t, d, title)
	var heads []string
	for _, c := range table.Columns {
		heads = append(heads, c.Title)
	}
	got := []string{strings.Join(heads, "|")}
	for _, r := range table.Rows[:min(len(table.Rows), len(want)-1)] {
		var cells []string
		for _, c := range r.Cells {
			cells = append(cells, strings.TrimSpace(c.Text+" "+c.Aside))
		}
		got = append(got, strings.Join(cells, "|"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s:\ngot\n%s\nwant\n%s", title, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantText(t *testing.T, d doc.Document, want string) {
	t.Helper()
	var all string
	for _, s := range d.Sections {
		all += s.Text + "\n"
	}
	if !strings.Contains(all, want) {
		t.Errorf("no %q in\n%s", want, all)
	}
}

func heights(s doc.Series) []float64 {
	var ys []float64
	for _, p := range s.Points {
		ys = append(ys, p.Y)
	}
	return ys
}

func overviewOf(data *dataset.Dataset, found []doc.Finding) doc.Document {
	return overview.Build(data, found, hardware.Assess(data, data.Groups()))
}
