package chart

import (
	"encoding/xml"
	"errors"
	"flag"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

type element struct {
	name, text string
	attrs      map[string]string
	class      string // its own classes and its parent's
}

func (e element) num(name string) float64 {
	v, _ := strconv.ParseFloat(e.attrs[name], 64)
	return v
}

type failer interface{ Fatalf(string, ...any) }

// elements parses svg as strict XML.
func elements(t failer, svg string) []element {
	var all []element
	var open []int
	for d := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatalf("%v in %s", err, svg)
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := element{name: token.Name.Local, attrs: map[string]string{}}
			for _, a := range token.Attr {
				e.attrs[a.Name.Local] = a.Value
			}
			if e.class = e.attrs["class"]; len(open) > 0 {
				e.class += " " + all[open[len(open)-1]].attrs["class"]
			}
			open, all = append(open, len(all)), append(all, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			all[open[len(open)-1]].text += string(token)
		}
	}
}

func named(all []element, name string) []element {
	return slices.DeleteFunc(slices.Clone(all), func(e element) bool { return e.name != name })
}

func labels(t failer, c doc.Chart, o Options) string {
	var texts []string
	for _, e := range named(elements(t, SVG(c, o)), "text") {
		texts = append(texts, e.text)
	}
	return strings.Join(texts, "|")
}

func line(name string, xy ...float64) doc.Series {
	s := doc.Series{Name: name, Shape: doc.Line}
	for i := 0; i < len(xy); i += 2 {
		s.Points = append(s.Points, doc.Point{X: xy[i], Y: xy[i+1], At: doc.Ref{Source: "a.log", Line: i + 1}})
	}
	return s
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		x, y doc.Axis
		s    doc.Series
		want string
	}{
		{doc.Axis{Title: "tokens"}, doc.Axis{Title: "tok/s"}, line("", 100, 52, 6300, 77), "tok/s|0|20|40|60|80|0|1k|2k|3k|4k|5k|6k|tokens"},
		{doc.Axis{Elapsed: true}, doc.Axis{Unit: record.Fraction}, line("", 0, 0.1, 430, 0.97), "0%|20%|40%|60%|80%|100%|0:00|1:00|2:00|3:00|4:00|5:00|6:00|7:00"},
		{doc.Axis{Log: true}, doc.Axis{Unit: record.Seconds}, line("", 1, 0.02, 4, 0.1, 16, 0.28), "0|50 ms|100 ms|150 ms|200 ms|250 ms|300 ms|1|4|16"},
		{doc.Axis{}, doc.Axis{Unit: record.Bytes}, line("", 1, 7e8, 3, 2.4e9), "0|0.5 GB|1 GB|1.5 GB|2 GB|2.5 GB|1|2|3"},
		{doc.Axis{Log: true}, doc.Axis{Log: true}, line("", 512, 1.5, 8192, 90000.5), "10|100|1,000|10k|100k|512|8,192"},
	} {
		if got := labels(t, doc.Chart{X: c.x, Y: c.y, Series: []doc.Series{c.s}}, Options{}); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestLogTextStaysText(t *testing.T) {
	const text = `</svg><script>"&'`
	c := doc.Chart{
		Title: text, Note: text, X: doc.Axis{Title: text, Categories: []string{text + "\x1b\xff"}}, Y: doc.Axis{Title: text},
		Series: []doc.Series{{Name: text, Shape: doc.Shape(text), Points: []doc.Point{{Y: 1, Label: text, At: doc.Ref{Source: text, Line: 1}}}}},
		Marks:  []doc.Mark{{Label: text, Severity: doc.Severity(text)}},
	}
	for _, o := range []Options{{}, {Standalone: true, Caption: text}} {
		all := elements(t, SVG(c, o))
		if len(named(all, "script")) > 0 || !strings.HasPrefix(all[0].attrs["aria-label"], text) {
			t.Errorf("markup got through in %s", SVG(c, o))
		}
	}
}

func TestPointsLeadToTheirLinesAndPixelsToValues(t *testing.T) {
	for _, log := range []bool{false, true} {
		c := doc.Chart{X: doc.Axis{Title: "depth", Log: log}, Y: doc.Axis{Title: "tok/s", Unit: record.TokensPerSecond},
			Series: []doc.Series{line("a", 512, 50, 2048, 40, 8192, 30)}}
		all := elements(t, SVG(c, Options{Width: 600}))
		dot := named(all, "circle")[1]
		if tip := dot.attrs["data-tip"]; tip != "a\ndepth: 2,048\n40.0 tok/s" || dot.attrs["data-line"] != "3" {
			t.Errorf("the second point has %v", dot.attrs)
		}
		plot, ok := ParsePlot(all[0].attrs["data-plot"])
		if x := plot.X(dot.num("cx")/2, 300); !ok || math.Abs(x-2048) > 3 {
			t.Errorf("log %v: the second point's pixel is at %v", log, x)
		}
	}
}

func TestZoomAndHiddenRefitTheAxes(t *testing.T) {
	c := doc.Chart{Series: []doc.Series{line("a", 0, 900, 10, 4, 20, 4, 30, 3, 40, 4), line("b", 0, 50, 40, 50)}}
	if got, want := labels(t, c, Options{Width: 300, State: view.ChartState{Hidden: []string{"b"}, Zoom: view.Span{From: 20, To: 40}}}), "0|1|2|3|4|20|25|30|35|40"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBarsStackOrStandAbreast(t *testing.T) {
	c := doc.Chart{X: doc.Axis{Categories: []string{"x"}}, Series: []doc.Series{
		{Name: "a", Shape: doc.Bars, Points: []doc.Point{{Y: 1}}}, {Name: "b", Shape: doc.Bars, Colour: 1, Points: []doc.Point{{Y: 3}}},
	}}
	bars := named(elements(t, SVG(c, Options{})), "rect")
	if a, b := bars[0], bars[1]; a.num("x")+a.num("width") > b.num("x") || math.Abs(3*a.num("height")-b.num("height")) > 0.5 {
		t.Errorf("abreast: %v", bars)
	}
	c.Stacked = true
	bars = named(elements(t, SVG(c, Options{})), "rect")
	if a, b := bars[0], bars[1]; a.num("x") != b.num("x") || math.Abs(b.num("y")+b.num("height")-a.num("y")) > 0.2 {
		t.Errorf("stacked: %v", bars)
	}
}

func TestStandaloneStandsAlone(t *testing.T) {
	c := doc.Chart{Title: "Speed", Note: "Medians.", Series: []doc.Series{line("fast", 0, 1, 1, 2)}}
	o := Options{Standalone: true, Caption: "On an M1"}
	if got := labels(t, c, o); !strings.HasPrefix(got, "Speed|fast|") || !strings.HasSuffix(got, "|Medians.|On an M1") {
		t.Errorf("labels: %s", got)
	}
	if svg := SVG(c, o); !strings.Contains(svg, "<style>") || strings.Contains(svg, "data-line=") {
		t.Errorf("got %s", svg)
	}
}

func anyChart(t *rapid.T) doc.Chart {
	words := rapid.StringMatching(`[a-zA-Z0-9 ._-]{0,70}`)
	axis := func() doc.Axis {
		return doc.Axis{Title: words.Draw(t, "title"), Unit: record.Unit(rapid.IntRange(0, int(record.Instant)).Draw(t, "unit")),
			Log: rapid.Bool().Draw(t, "log"), Elapsed: rapid.IntRange(0, 4).Draw(t, "elapsed") == 0}
	}
	c := doc.Chart{Title: words.Draw(t, "title"), X: axis(), Y: axis(), Sideways: rapid.Bool().Draw(t, "sideways"), Stacked: rapid.Bool().Draw(t, "stacked")}
	x := rapid.OneOf(rapid.Float64Range(0, 1e5), rapid.Float64())
	y := x
	if rapid.Bool().Draw(t, "categories") {
		c.X.Categories = rapid.SliceOfN(words, 1, 90).Draw(t, "names")
		x = rapid.Map(rapid.IntRange(0, len(c.X.Categories)), func(i int) float64 { return float64(i) })
	}
	shapes := rapid.SampledFrom([]doc.Shape{doc.Line, doc.Dashed, doc.Dots, doc.Bars, doc.Spans, doc.Boxes})
	for i := range rapid.IntRange(0, 4).Draw(t, "series") {
		s := doc.Series{Name: words.Draw(t, "name"), Shape: shapes.Draw(t, "shape"), Colour: i}
		for range rapid.IntRange(0, 5).Draw(t, "points") {
			s.Points = append(s.Points, doc.Point{X: x.Draw(t, "x"), Y: y.Draw(t, "y"), Low: y.Draw(t, "low"), High: y.Draw(t, "high")})
		}
		c.Series = append(c.Series, s)
	}
	for range rapid.IntRange(0, 3).Draw(t, "marks") {
		c.Marks = append(c.Marks, doc.Mark{From: x.Draw(t, "from"), To: x.Draw(t, "to"), Label: words.Draw(t, "label"), Detail: words.Draw(t, "detail")})
	}
	return c
}

func boxOf(e element) box {
	w, x, y := measure(e.text), e.num("x"), e.num("y")
	if strings.Contains(e.class, "t-mid") {
		x -= w / 2
	} else if strings.Contains(e.class, "t-end") {
		x -= w
	}
	return box{x + 0.1, y - 9, x + w - 0.1, y + 2}
}

func TestLabelsStayInsideAndApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		svg := SVG(anyChart(t), Options{Width: rapid.IntRange(340, 1200).Draw(t, "width"), Standalone: rapid.Bool().Draw(t, "standalone")})
		all := elements(t, svg)
		for _, e := range all {
			if geometry := e.attrs["d"] + e.attrs["x"] + e.attrs["y"] + e.attrs["cx"] + e.attrs["cy"]; strings.ContainsAny(geometry, "NI") {
				t.Fatalf("not finite: %v", e)
			}
		}
		texts := named(all, "text")
		for i, e := range texts {
			a := boxOf(e)
			if a.left < 0 || a.top < 0 || a.right > all[0].num("width") || a.bottom > all[0].num("height") {
				t.Fatalf("%q is clipped at %v", e.text, a)
			}
			for _, other := range texts[:i] {
				if b := boxOf(other); a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom {
					t.Fatalf("%q at %v overlaps %q at %v", e.text, a, other.text, b)
				}
			}
		}
	})
}

func TestOnlyTheFirstLabelMayHideData(t *testing.T) {
	dots := doc.Series{Shape: doc.Dots}
	for i := range 2500 {
		dots.Points = append(dots.Points, doc.Point{X: float64(i % 50), Y: float64(i / 50)})
	}
	svg := SVG(doc.Chart{Series: []doc.Series{dots}, Marks: []doc.Mark{{From: 5, Label: "grave"}, {From: 35, Label: "slight"}}}, Options{Static: true})
	if !strings.Contains(svg, ">grave<") || strings.Contains(svg, ">slight<") {
		t.Error("want the first label alone")
	}
}
