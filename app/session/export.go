package session

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"tokscope/app/host"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
	"tokscope/internal/output/chart"
	"tokscope/internal/output/render"
	"tokscope/internal/share/redact"
)

func (s *Session) save(name string, b host.Blob) {
	s.host.Files.Download(name, b)
	s.report("Saved as " + name + ".")
}

func (s *Session) saveAs(name string) delivery {
	return func(_ wire.Reply, blobs []host.Blob) { s.save(name, blobs[0]) }
}

// SaveRecords downloads every record in view: as shared if the Share dialog is open, else as it is.
func (s *Session) SaveRecords(format doc.Format) {
	request := wire.Request{Op: wire.AllRecords, View: s.View, Format: format}
	if s.Sharing != nil {
		request = s.shared(wire.AllRecords, format)
	}
	s.export("Writing the records", request, nil, s.saveAs("records."+string(format)))
}

// SaveTable downloads t as doc.CSV or doc.JSONL.
func (s *Session) SaveTable(t doc.Table, format doc.Format) {
	var out bytes.Buffer
	if err := render.Table(&out, t, format); err != nil {
		s.refuse(sentence(err.Error()))
		return
	}
	s.save(fileName(cmp.Or(t.Title, "table"), string(format)), s.host.Files.NewBlob(out.Bytes()))
}

// SaveChart downloads c, drawn with o, as SVG or else PNG. Its caption is redacted, since the
// user has not seen it.
func (s *Session) SaveChart(c doc.Chart, o chart.Options, png bool) {
	var setup []doc.Source
	for _, src := range s.Sources {
		if src.Info != nil {
			setup = append(setup, *src.Info)
		}
	}
	o.Caption = redact.New(s.hidden).String(caption(setup))
	s.savePicture(c, o, png)
}

func caption(setup []doc.Source) string {
	const most = 4
	var lines []string
	for _, src := range setup[:min(len(setup), most)] {
		lines = append(lines, render.SourceLine(src))
	}
	if len(setup) > most {
		lines = append(lines, human.Plural(len(setup)-most, "more log"))
	}
	return strings.Join(lines, "; ")
}

func (s *Session) savePicture(c doc.Chart, o chart.Options, png bool) {
	const leastWidth = 720
	o.Standalone, o.Width = true, max(o.Width, leastWidth)
	svg, title := chart.SVG(c, o), cmp.Or(c.Title, "chart")
	if !png {
		s.save(fileName(title, "svg"), s.host.Files.NewBlob([]byte(svg)))
		return
	}
	s.await(func() func() {
		picture, err := s.host.Files.PNG(svg)
		if err != nil {
			return func() { s.refuse(sentence(err.Error())) }
		}
		return func() { s.save(fileName(title, "png"), picture) }
	})
}

// exhibitOp is the question whose answer has the current tab's tables and charts.
func (s *Session) exhibitOp() wire.Op {
	return map[view.Tab]wire.Op{
		view.Overview: wire.Overview, view.Compare: wire.Compare, view.Explore: wire.Explore, view.Log: wire.Patterns,
	}[s.View.Tab]
}

// Exhibits returns the tables and charts of the current tab.
func (s *Session) Exhibits() ([]doc.Table, []doc.Chart) { return exhibits(s.Answer(s.exhibitOp())) }

func exhibits(reply wire.Reply) (tables []doc.Table, charts []doc.Chart) {
	var sections []doc.Section
	switch {
	case reply.Overview != nil:
		sections = reply.Overview.Sections
	case reply.Compare != nil:
		sections = reply.Compare.Document.Sections
	case reply.Explore != nil:
		sections = reply.Explore.Document.Sections
	case reply.Patterns != nil:
		tables = []doc.Table{*reply.Patterns}
	}
	for _, section := range sections {
		tables, charts = append(tables, section.Tables...), append(charts, section.Charts...)
	}
	return tables, charts
}

const goneWithRedaction = "Redaction leaves this view without that table or chart. Turn redaction off to save it"

// ShareTable downloads the table at index i of Exhibits, worked out again from the redacted logs.
func (s *Session) ShareTable(i int, format doc.Format) {
	s.export("Writing the table", s.shared(s.exhibitOp(), ""), nil, func(reply wire.Reply, _ []host.Blob) {
		if tables, _ := exhibits(reply); i < len(tables) {
			s.SaveTable(tables[i], format)
		} else {
			s.refuse(goneWithRedaction)
		}
	})
}

// ShareChart is ShareTable for a chart.
func (s *Session) ShareChart(i int, png bool) {
	s.export("Drawing the chart", s.shared(s.exhibitOp(), ""), nil, func(reply wire.Reply, _ []host.Blob) {
		if _, charts := exhibits(reply); i < len(charts) {
			s.savePicture(charts[i], chart.Options{Caption: caption(reply.Setup)}, png)
		} else {
			s.refuse(goneWithRedaction)
		}
	})
}

func fileName(title, extension string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words[:min(len(words), 8)], "-"), "tokscope") + "." + extension
}
