package engine

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"tokscope/internal/analysis/explore"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A viewCarrier rewrites a view so that it shows the receiver the same, with no word that the shared text lacks.
type viewCarrier struct {
	ctx      context.Context
	from, to *Engine
	copied   *redacted
	out      Redacted
	err      error // the first that occurred
}

func (e *Engine) carryView(ctx context.Context, r *redacted, v view.View) (Redacted, error) {
	c := &viewCarrier{ctx: ctx, from: e, to: r.engine, copied: r, out: Redacted{Engine: r.engine, redactor: r.redactor}}
	w := view.View{Tab: v.Tab, Time: v.Time, SensorOffset: v.SensorOffset}
	for input, value := range v.Inputs {
		w.Set(input, c.hide(value))
	}
	w.Warmup = c.filter(view.View{}, view.View{}, v.Warmup, "choice of warm-up runs")
	w.Discard = c.filter(view.View{}, view.View{}, v.Discard, "choice of discarded runs")
	w.Filter = c.filter(v, w, v.Filter, "filter")
	w.Records = view.Listing{Columns: c.fields(v.Records.Columns), Sort: c.field(v.Records.Sort), Descending: v.Records.Descending}
	w.Compare = view.Comparison{Value: c.field(v.Compare.Value), By: c.field(v.Compare.By), Match: c.fields(v.Compare.Match), Base: c.baseline(v)}
	w.Question = c.question(v.Question)
	w.Log = c.place(v)
	w.Charts = c.charts(v, w)
	c.out.View = w
	c.checkComparison(v, w)
	return c.out, c.err
}

// checkComparison warns where the Compare tab rests on lines that are left out, as a list of new lines does.
func (c *viewCarrier) checkComparison(v, w view.View) {
	if v.Tab != view.Compare || c.copied.redaction.Whole || c.out.FilterDropped {
		return
	}
	original, err := c.from.exhibits(c.ctx, v)
	if c.fail(err) {
		return
	}
	shared, err := c.to.exhibits(c.ctx, w)
	sameSize := func(a, b doc.Table) bool { return len(a.Rows) == len(b.Rows) }
	if !c.fail(err) && !slices.EqualFunc(original.Tables, shared.Tables, sameSize) {
		c.warn("This comparison also uses lines that the share leaves empty. Share the whole log to include them.")
	}
}

func (c *viewCarrier) fail(err error) bool {
	if c.err == nil {
		c.err = err
	}
	return err != nil
}

func (c *viewCarrier) warn(warning string) { c.out.Warnings = append(c.out.Warnings, warning) }

// hide redacts a short text, in which the sources have their new names.
func (c *viewCarrier) hide(s string) string {
	if i := c.from.index(s); i >= 0 {
		return c.to.sources[i].info.Name
	}
	return c.copied.redactor.String(s)
}

// field returns a field's name in the copy, or "" where the copy has no such field.
func (c *viewCarrier) field(name string) string {
	name = c.hide(name)
	if _, own := record.FieldNamed(name); own || slices.ContainsFunc(c.to.tables(), record.Col(name).In) {
		return name
	}
	return ""
}

func (c *viewCarrier) fields(names []string) []string {
	kept := slices.Clone(names)[:0] // nil stays nil, which means the proposed ones
	for _, name := range names {
		if copied := c.field(name); copied != "" {
			kept = append(kept, copied)
		}
	}
	return kept
}

// isShared reports whether each word of s is one of tokscope's own, or stands in the shared text.
func (c *viewCarrier) isShared(s string) bool {
	missing := map[string]text.Search{}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !c.isOwnWord(strings.ToLower(word)) {
			missing[word] = text.NewSearch(word)
		}
	}
	for _, shared := range c.to.sources {
		maps.DeleteFunc(missing, func(_ string, word text.Search) bool { return word.In(shared.info.Name) })
		if len(missing) == 0 {
			break
		}
		c.fail(shared.text.Scan(c.ctx, text.Options{}, func(l *text.Line) {
			maps.DeleteFunc(missing, func(_ string, word text.Search) bool { return word.InBytes(l.Full) })
		}))
	}
	return len(missing) == 0
}

// enumerated are the fields whose values are tokscope's own words.
var enumerated = []record.Field{record.KindField, record.RoleField, record.StatusField, record.FormatField, record.Level, record.Phase, record.Topic}

func (c *viewCarrier) isOwnWord(word string) bool {
	const longestFigure = 8 // digits; a longer number may be an id
	_, isField := record.FieldNamed(word)
	if isField || word == "and" || word == "or" || word == "fields" || len(word) <= longestFigure && strings.Trim(word, "0123456789t") == "" {
		return true
	}
	return slices.ContainsFunc(enumerated, func(f record.Field) bool {
		_, values := record.All(c.to.tables()...).Codes(f.Name())
		return slices.ContainsFunc(values, func(v record.Value) bool { return strings.Contains(v.String(), word) })
	})
}

// baseline returns what the baseline's value became, by way of a record that has it.
func (c *viewCarrier) baseline(v view.View) string {
	base := v.Compare.Base
	if base == "" {
		return ""
	}
	if chosen, err := c.from.Compare(c.ctx, v); err == nil && chosen.Chosen.By != "" {
		by, copiedBy := record.Col(chosen.Chosen.By), record.Col(c.hide(chosen.Chosen.By))
		for i, s := range c.from.sources {
			having := record.All(s.table).Where(func(r record.Row) bool { return by.Of(r).String() == base })
			if having.Len() == 0 {
				continue
			}
			for r := range record.All(c.to.sources[i].table).All() {
				if r.Line() == having.At(0).Line() && copiedBy.Of(r).Present() {
					return copiedBy.Of(r).String()
				}
			}
		}
	}
	if hidden := c.hide(base); c.isShared(hidden) {
		return hidden
	}
	c.warn("The baseline's name is hidden, so the receiver gets the proposed baseline.")
	return ""
}

func (c *viewCarrier) question(q view.Question) view.Question {
	q.X, q.Y, q.Colour, q.Panels = c.axis(q.X), c.axis(q.Y), c.axis(q.Colour), c.axis(q.Panels)
	q.Pattern = c.pattern(q.Pattern)
	return q
}

// axis is field for Explore, whose names may also be those of a pattern's numbers.
func (c *viewCarrier) axis(name string) string {
	if field := c.field(name); field != "" || name == "" {
		return field
	}
	if hidden := c.hide(name); c.isShared(strings.ReplaceAll(hidden, "_", " ")) || hidden == explore.None {
		return hidden
	}
	return ""
}

// pattern returns the template, in the copy, of the first kept line that has the given one.
func (c *viewCarrier) pattern(template string) string {
	if template == "" {
		return ""
	}
	for i, s := range c.from.sources {
		original, err := c.from.patternsOf(c.ctx, s)
		if c.fail(err) {
			return ""
		}
		index := original.Index(template)
		for line := 1; index >= 0 && line <= original.Len(); line++ {
			if kept := c.copied.kept[i]; original.Of(line) != index || kept != nil && !kept.Has(line) {
				continue
			}
			shared, err := c.to.patternsOf(c.ctx, c.to.sources[i])
			if c.fail(err) {
				return ""
			}
			return shared.Patterns[shared.Of(line)].Template
		}
	}
	c.warn("This share has no line of the chosen pattern. Share the whole log to include them.")
	return ""
}

func (c *viewCarrier) place(v view.View) view.Place {
	p := v.Log
	p.Source = ""
	if i := c.from.index(v.Log.Source); i >= 0 {
		p.Source = c.to.sources[i].info.Name
	}
	if v.Tab != view.Log {
		p.Search, p.Pattern = "", ""
		return p
	}
	p.Pattern = c.pattern(p.Pattern)
	p.Search = c.hide(p.Search)
	if !c.isShared(p.Search) {
		p.Search = ""
		c.warn("The search is for text that this share does not hold, and is left out.")
	}
	return p
}

// charts carries the zoom and the hidden series of the charts in view, under the titles and names that they have in the copy.
func (c *viewCarrier) charts(v, w view.View) map[string]view.ChartState {
	if len(v.Charts) == 0 {
		return nil
	}
	original, err := c.from.exhibits(c.ctx, v)
	if err != nil {
		return nil // the view has a mistake, which has been reported
	}
	shared, err := c.to.exhibits(c.ctx, w)
	if c.fail(err) {
		return nil
	}
	states := map[string]view.ChartState{}
	for i, chart := range original.Charts {
		state, chosen := v.Charts[chart.Key()]
		if !chosen || len(shared.Charts) != len(original.Charts) {
			continue
		}
		names, sharedNames := chart.SeriesNames(), shared.Charts[i].SeriesNames()
		carried := view.ChartState{Zoom: state.Zoom}
		for k, name := range names {
			if slices.Contains(state.Hidden, name) && len(sharedNames) == len(names) {
				carried.Hidden = append(carried.Hidden, sharedNames[k])
			}
		}
		states[shared.Charts[i].Key()] = carried
	}
	return states
}
