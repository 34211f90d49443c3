package capacity

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/internal/model/view"
)

// What the user can set.
const (
	SLOInput        view.Input = "slo"   // a filter that a load test must pass
	PriceInput      view.Input = "price" // of the server for an hour
	percentileInput view.Input = "percentile"
)

// A latency is a time that can have a limit.
type latency struct {
	field record.Field
	input view.Input
	name  string
	hint  string
}

var latencies = []latency{
	{record.TTFTS, "max-ttft", "TTFT", "500 ms"},
	{record.TPOTS, "max-tpot", "TPOT", "50 ms"},
	{record.TotalS, "max-total", "total time", "10 s"},
}

type percentile struct {
	stat record.Stat
	name string
}

// percentiles are in the order in which they are proposed.
var percentiles = []percentile{{record.P99, "p99"}, {record.P95, "p95"}, {record.Median, "median"}, {record.Mean, "mean"}}

// A limit is the most that one statistic of a latency may be.
type limit struct {
	latency
	stat record.Stat
	most float64
}

// goals are the user's limits and price.
type goals struct {
	percentile percentile
	limits     []limit
	slo        *filter.Filter // nil if not given; its simple terms are among the limits too
	price      float64
	mistakes   map[view.Input]string
}

func (g goals) areSet() bool { return len(g.limits) > 0 || g.slo != nil }

func readGoals(inputs map[view.Input]string, tests record.Rows) goals {
	g := goals{mistakes: map[view.Input]string{}}
	g.readSLO(inputs[SLOInput], tests)
	i := slices.IndexFunc(percentiles, func(p percentile) bool {
		if asked := inputs[percentileInput]; asked != "" {
			return p.name == asked
		}
		if len(g.limits) > 0 {
			return p.stat == g.limits[0].stat
		}
		return p.isIn(tests)
	})
	g.percentile = percentiles[max(i, 0)]
	for _, l := range latencies {
		if text := strings.TrimSpace(inputs[l.input]); text != "" {
			g.readLimit(l, text)
		}
	}
	if text := strings.TrimSpace(inputs[PriceInput]); text != "" {
		price, ok := scan.Number(strings.Trim(text, "$ "))
		if ok && price > 0 {
			g.price = price
		} else {
			g.mistakes[PriceInput] = fmt.Sprintf("The price %q is not a number above 0, such as 2.50.", text)
		}
	}
	return g
}

func (p percentile) isIn(tests record.Rows) bool {
	return slices.ContainsFunc(latencies, func(l latency) bool { return tests.Any(l.field.With(p.stat)) })
}

func (g *goals) readLimit(l latency, text string) {
	seconds, width := scan.Duration(strings.ReplaceAll(text, " ", ""))
	if width == 0 || seconds <= 0 {
		g.mistakes[l.input] = fmt.Sprintf("Write the limit with its unit, such as %s.", l.hint)
		return
	}
	g.limits = append(g.limits, limit{l, g.percentile.stat, seconds})
}

func (g *goals) readSLO(text string, tests record.Rows) {
	if strings.TrimSpace(text) == "" {
		return
	}
	slo, err := filter.Parse(text)
	if err == nil {
		_, err = slo.Apply(tests)
	}
	if err != nil {
		g.mistakes[SLOInput] = err.Error()
		return
	}
	g.slo = slo
	terms := strings.Fields(strings.ToLower(text))
	if slices.Contains(terms, "or") {
		return
	}
	for _, term := range terms {
		name, value, _ := strings.Cut(term, "<")
		f, own := record.FieldNamed(name)
		most, err := strconv.ParseFloat(strings.TrimPrefix(value, "="), 64)
		if i := slices.IndexFunc(latencies, func(l latency) bool { return own && l.field == f.Base() }); i >= 0 && err == nil && most > 0 {
			g.limits = append(g.limits, limit{latencies[i], f.Stat(), most})
		}
	}
}

// statOf returns the statistic by which a latency is shown: that of its limit, else the chosen one.
func (g goals) statOf(l latency) percentile {
	for _, lim := range g.limits {
		if i := slices.IndexFunc(percentiles, func(p percentile) bool { return p.stat == lim.stat }); i >= 0 && lim.field == l.field {
			return percentiles[i]
		}
	}
	return g.percentile
}

// maxFailedShare is the share of a test's requests that may fail.
const maxFailedShare = 0.01

// misses names what keeps a test from meeting the goals. A figure that the test lacks is no pass.
func (g goals) misses(test record.Rows) []string {
	r := test.At(0)
	var missed []string
	for _, l := range g.limits {
		if x, ok := r.Num(l.field.With(l.stat)); !ok {
			missed = append(missed, l.name+" not reported")
		} else if x > l.most {
			missed = append(missed, l.name)
		}
	}
	if g.slo != nil && len(missed) == 0 {
		if passed, err := g.slo.Apply(test); err != nil || passed.Len() == 0 {
			missed = append(missed, "the filter")
		}
	}
	if failed := r.Or(record.FailedRuns, 0); failed > maxFailedShare*(failed+r.Or(record.Runs, 0)) {
		missed = append(missed, "failed requests")
	}
	return missed
}

// goodput returns the requests a second that each met every limit.
func (g goals) goodput(test record.Row, requests record.Rows) record.Value {
	if requests.Len() == 0 || len(g.limits) == 0 {
		return record.Value{}
	}
	good := requests.Where(func(r record.Row) bool {
		return !slices.ContainsFunc(g.limits, func(l limit) bool { return !r.Has(l.field) || r.Or(l.field, 0) > l.most })
	})
	rate := cmp.Or(test.Or(record.RequestRate, 0), test.Or(record.Runs, 0)/test.Or(record.WindowS, 0))
	return record.Num(rate * float64(good.Len()) / float64(requests.Len()))
}
