package session

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"tokscope/app/host"
	"tokscope/app/wire"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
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

// saved returns a request for something to download: as shared if the Share dialog is open, else as it is on screen.
func (s *Session) saved(op wire.Op, format doc.Format) wire.Request {
	request := s.shared(op, format)
	request.Redaction.Off = request.Redaction.Off || s.Sharing == nil
	return request
}

// SaveRecords downloads every record in view.
func (s *Session) SaveRecords(format doc.Format) {
	s.export("Writing the records", s.saved(wire.AllRecords, format), nil, s.saveAs("records."+string(format)))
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

// SaveTableOf downloads the table in view that has a key.
func (s *Session) SaveTableOf(key string, format doc.Format) {
	request := s.saved(wire.Exhibit, "")
	request.Name = key
	s.export("Writing the table", request, nil, func(reply wire.Reply, _ []host.Blob) { s.SaveTable(*reply.Exhibit.Table, format) })
}

// SaveChart downloads the chart in view that has a key, as SVG or else PNG.
func (s *Session) SaveChart(key string, png bool) {
	request := s.saved(wire.Exhibit, "")
	request.Name = key
	s.export("Drawing the chart", request, nil, func(reply wire.Reply, _ []host.Blob) { s.savePicture(*reply.Exhibit, png) })
}

func (s *Session) savePicture(x api.Exhibit, png bool) {
	const width = 720
	if s.Sharing == nil {
		x.Caption = redact.New(s.hidden).String(x.Caption) // the user has not seen it
	}
	svg := chart.SVG(*x.Chart, chart.Options{Standalone: true, Width: width, State: x.State, Caption: x.Caption})
	title := cmp.Or(x.Chart.Title, "chart")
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

// Exhibits returns the tables and charts of the current tab.
func (s *Session) Exhibits() doc.Exhibits {
	overview, comparison, exploration := s.Answer(wire.Overview).Overview, s.Answer(wire.Compare).Compare, s.Answer(wire.Explore).Explore
	switch tab, patterns := s.View.Tab, s.Answer(wire.Patterns).Patterns; {
	case tab == view.Overview && overview != nil:
		return overview.Exhibits()
	case tab == view.Compare && comparison != nil:
		return comparison.Document.Exhibits()
	case tab == view.Explore && exploration != nil:
		return exploration.Document.Exhibits()
	case tab == view.Log && patterns != nil:
		return doc.Exhibits{Tables: []doc.Table{*patterns}}
	}
	return doc.Exhibits{}
}

// ChartState returns the zoom and the hidden series of the chart with a key.
func (s *Session) ChartState(key string) view.ChartState { return s.View.Charts[key] }

// SetChartState changes them. It adds no step to the browser's history.
func (s *Session) SetChartState(key string, state view.ChartState) {
	s.View.SetChart(key, state)
	s.replaceEntry()
	s.advance()
}

func fileName(title, extension string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words[:min(len(words), 8)], "-"), "tokscope") + "." + extension
}
