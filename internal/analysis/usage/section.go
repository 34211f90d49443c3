package usage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// ByInput chooses what the Overview's usage is grouped by.
const ByInput view.Input = "usage-by"

const (
	// minRequests is the fewest requests whose totals say more than their own table.
	minRequests = 20
	maxRows     = 48
	// minQueuedWindows is how long requests must wait to be a queue, and not a moment between two batches.
	minQueuedWindows = 2
)

// Section returns a server's usage for the Overview: a row for each instance, and the totals by what the user chooses.
// It is empty for a benchmark, and for a few requests.
func Section(data *dataset.Dataset) doc.Section {
	serves := func(g *dataset.Group) bool {
		return g.Kind == dataset.Windows || g.Kind == dataset.Traffic && g.IsServed() && (g.Runs.Len()+g.Failed.Len() >= minRequests || data.Relation() == dataset.Replicas)
	}
	if !slices.ContainsFunc(data.Groups(), serves) {
		return doc.Section{}
	}
	s := doc.Section{Title: "Usage", Text: summary(data)}
	if len(slices.Concat(data.Deployments()...)) > 1 {
		s.Tables = append(s.Tables, shortTable(record.Instance.Name(), By(data, record.Instance.Name())))
	}
	control := groupingControl(data)
	if control.Value != "" {
		s.Tables = append(s.Tables, shortTable(control.Value, By(data, control.Value)))
	}
	if len(control.Choices) > 1 || control.Mistake != "" {
		s.Controls = []doc.Control{control}
	}
	return s
}

// groupingControl offers the groupings that split the records, and proposes the first.
func groupingControl(data *dataset.Dataset) doc.Control {
	var longest float64
	for _, deployment := range data.Deployments() {
		longest = max(longest, coveredPeriod(data, deployment).Length())
	}
	varies := func(f record.Field) bool { return len(data.Shown().Having(f).GroupBy(f.Name())) > 1 }
	c := doc.Control{Input: ByInput, Label: "Usage by"}
	offer := func(name string, splits bool) {
		if splits {
			c.Choices = append(c.Choices, doc.Choice{Name: name, Title: name})
			c.Value = cmp.Or(c.Value, name)
		}
	}
	offer(day, longest > maxRows*bucketSeconds[hour])
	offer(hour, longest > bucketSeconds[hour])
	offer(day, longest > bucketSeconds[day] && c.Value != day)
	offer(record.Model.Name(), varies(record.Model))
	offer(record.Client.Name(), varies(record.Client))
	switch chosen := data.Input(ByInput); {
	case slices.ContainsFunc(c.Choices, func(choice doc.Choice) bool { return choice.Name == chosen }):
		c.Value = chosen
	case chosen != "" && len(c.Choices) > 0:
		c.Mistake = fmt.Sprintf("These records do not differ in %s.", chosen)
	}
	return c
}

// shortTable shows the latest hours or days, or the groups with the most requests.
func shortTable(by string, rows []Totals) doc.Table {
	all, which := len(rows), "last"
	if bucketSeconds[by] == 0 && all > maxRows {
		which = "busiest"
		slices.SortStableFunc(rows, func(a, b Totals) int { return cmp.Compare(number(a.Requests), number(b.Requests)) })
	}
	table := Report{By: []string{by}, Rows: rows[max(all-maxRows, 0):]}.Table()
	if all > maxRows {
		table.Note = strings.TrimSpace(fmt.Sprintf("These are the %s %d of %s; tokscope usage prints them all. %s", which, maxRows, human.Count(all), table.Note))
	}
	return table
}

// summary words the totals and the queueing.
func summary(data *dataset.Dataset) string {
	t := Of(data, data.Deployments()...)
	var parts []string
	if t.Requests.Present() {
		parts = append(parts, human.Plural(number(t.Requests), "request")+" ("+human.Count(number(t.Failed))+" failed)")
	}
	if t.PromptTokens.Present() {
		parts = append(parts, human.Plural(number(t.PromptTokens), "prompt token"))
	}
	if t.OutputTokens.Present() {
		parts = append(parts, human.Plural(number(t.OutputTokens), "output token"))
	}
	if len(parts) == 0 {
		return ""
	}
	text := "In all, " + human.List(parts) + "."
	if t.BusyShare.Present() {
		text += " Busy for " + human.Seconds(number(t.BusyS)) + ", " + human.Percent(number(t.BusyShare)) + " of the time."
	}
	return strings.TrimSpace(text + " " + queueing(data, t))
}

// queueing says at what load requests began to wait, and how near the busiest hour came to that.
func queueing(data *dataset.Dataset, all Totals) string {
	if !all.Waiting.Present() || !all.Running.Present() {
		return ""
	}
	onset, queued := queueOnset(data)
	if !queued {
		return "No queue formed, with up to " + human.Plural(number(all.Running), "request") + " running."
	}
	each := ""
	if data.Relation() == dataset.Replicas {
		each = " on one instance"
	}
	text := "Queueing began at " + human.Plural(onset, "running request") + each + "."
	hours := By(data, hour)
	busiest := slices.MaxFunc(hours, func(a, b Totals) int { return cmp.Compare(number(a.OutputTokens), number(b.OutputTokens)) })
	mean, known := busiest.MeanRunning.Num()
	if !known || onset == 0 {
		return text
	}
	when := "While busy it"
	if len(hours) > 1 {
		when = "The busiest hour, " + busiest.Key[0].String() + ","
	}
	return text + " " + when + " ran " + human.Number(mean) + " on average, " + human.Count(100*mean/onset) + "% of that."
}

// queueOnset returns the median count of running requests in the windows at which queues began.
func queueOnset(data *dataset.Dataset) (running float64, queued bool) {
	var onsets []float64
	for _, s := range data.Systems() {
		var length int
		var first record.Row
		for r := range s.Intervals.Having(record.Waiting).Having(record.OutputThroughput).Where(data.IsShown).All() {
			if r.Or(record.Waiting, 0) == 0 {
				length = 0
				continue
			}
			length++
			if length == 1 {
				first = r
			}
			if length == minQueuedWindows {
				onsets = append(onsets, max(first.Or(record.Running, 0), r.Or(record.Running, 0)))
			}
		}
	}
	return math.Round(stats.Median(onsets)), len(onsets) > 0
}
