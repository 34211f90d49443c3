package chart

import (
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func chartOf(s doc.Series) doc.Chart { return doc.Chart{Series: []doc.Series{s}} }

// rising returns n points that go from 0 upwards.
func rising(shape doc.Shape, n int) doc.Chart {
	s := doc.Series{Shape: shape}
	for i := range n {
		s.Points = append(s.Points, doc.Point{X: float64(i), Y: float64(i)})
	}
	return chartOf(s)
}

// categories returns n points, each named by a number and so many digits more.
func categories(shape doc.Shape, n, digits int) doc.Chart {
	c := rising(shape, n)
	for i := range n {
		c.X.Categories = append(c.X.Categories, strconv.Itoa(i%10)+strings.Repeat("0", digits))
	}
	return c
}

// marked returns a chart on which a unit of X is about five pixels.
func marked(to float64, detail string) doc.Chart {
	c := chartOf(line("", 0, 0, 100, 1))
	c.Marks = []doc.Mark{{From: 50, To: to, Label: "fell", Detail: detail}}
	return c
}

func TestCutOffs(t *testing.T) {
	spread := func(high float64) doc.Chart { // a unit of Y is 1.91 pixels
		return chartOf(doc.Series{Shape: doc.Dots, Points: []doc.Point{{Y: 100}, {X: 1, Y: 50, Low: 50, High: high}}})
	}
	seconds := func(most float64) doc.Chart {
		return doc.Chart{Y: doc.Axis{Unit: record.Seconds}, Series: []doc.Series{line("", 0, 0, 1, most)}}
	}
	const sideways = "data-plot" // only a continuous bottom axis has it
	for _, c := range []struct {
		cutOff, sign  string
		with, without doc.Chart
	}{
		{"a short line shows its points", `<g class=""><circle`, rising(doc.Line, 16), rising(doc.Line, 17)},
		{"many dots are small", "t-dense", rising(doc.Dots, 151), rising(doc.Dots, 150)},
		{"X near zero starts there", `"t-mid" x="28.5"`, chartOf(line("", 24, 1, 100, 2)), chartOf(line("", 25, 1, 100, 2))},
		{"very many names stay at the bottom", sideways, categories(doc.Bars, 40, 5), categories(doc.Bars, 41, 5)},
		{"short names along a line stay at the bottom", sideways, categories(doc.Line, 20, 8), categories(doc.Line, 20, 7)},
		{"a long name goes above its row", `<text x="8"`, categories(doc.Bars, 3, 29), categories(doc.Bars, 3, 28)},
		{"a narrow mark is a rule", "t-rule", marked(50.5, ""), marked(50.6, "")},
		{"a mark's short detail is written", "0</text></g>", marked(0, strings.Repeat("0", 17)), marked(0, strings.Repeat("0", 18))},
		{"a spread that shows is drawn", "t-spread", spread(52.2), spread(52)},
		{"long times count minutes", " min<", seconds(301), seconds(300)},
	} {
		with, without := SVG(c.with, Options{}), SVG(c.without, Options{})
		if got := [2]bool{strings.Contains(with, c.sign), strings.Contains(without, c.sign)}; got != [2]bool{true, false} {
			t.Errorf("%s: on either side of the cut-off, %s is there: %v", c.cutOff, c.sign, got)
		}
	}
}
