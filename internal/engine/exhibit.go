package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
)

// exhibits returns the charts and tables of the tab in view.
func (e *Engine) exhibits(ctx context.Context, v view.View) (doc.Exhibits, error) {
	switch v.Tab {
	case view.Compare:
		c, err := e.Compare(ctx, v)
		return c.Document.Exhibits(), err
	case view.Explore:
		x, err := e.Explore(ctx, v)
		return x.Document.Exhibits(), err
	case view.Log:
		t, err := e.Patterns(ctx, v)
		return doc.Exhibits{Tables: []doc.Table{t}}, err
	default:
		d, err := e.Overview(ctx, v)
		return d.Exhibits(), err
	}
}

var errGone = errors.New("redaction leaves this view without that table or chart. Turn redaction off to save it")

// Exhibit returns the chart or table of the tab in view that has a key, as others are to see it.
func (e *Engine) Exhibit(ctx context.Context, v view.View, key string, redaction api.Redaction) (api.Exhibit, error) {
	original, err := e.exhibits(ctx, v)
	if err != nil {
		return api.Exhibit{}, err
	}
	shown, err := e.Redacted(ctx, v, redaction)
	if err != nil {
		return api.Exhibit{}, err
	}
	shared, err := shown.Engine.exhibits(ctx, shown.View)
	if err != nil {
		return api.Exhibit{}, err
	}
	// Redaction may change a title, but not which charts and tables there are.
	if i := slices.IndexFunc(original.Charts, func(c doc.Chart) bool { return c.Key() == key }); i >= 0 && len(shared.Charts) == len(original.Charts) {
		chart := shared.Charts[i]
		return api.Exhibit{Chart: &chart, State: shown.View.Charts[chart.Key()], Caption: shown.caption()}, nil
	}
	if i := slices.IndexFunc(original.Tables, func(t doc.Table) bool { return t.Key() == key }); i >= 0 && len(shared.Tables) == len(original.Tables) {
		return api.Exhibit{Table: &shared.Tables[i]}, nil
	}
	return api.Exhibit{}, errGone
}

// caption says where a saved chart's figures come from. It names no file, since a picture gives no chance to look it over.
func (r Redacted) caption() string {
	const mostSetups = 3
	var setups []string
	for _, s := range r.Engine.sources {
		for _, setup := range s.table.Setups {
			parts := slices.DeleteFunc([]string{setup.Engine, setup.Model, setup.Device}, func(part string) bool { return part == "" })
			if line := strings.Join(parts, " · "); line != "" && !slices.Contains(setups, line) {
				setups = append(setups, line)
			}
		}
	}
	if more := len(setups) - mostSetups; more > 0 {
		setups = append(setups[:mostSetups], human.Plural(more, "more setup"))
	}
	var sentences []string
	if len(setups) > 0 {
		sentences = append(sentences, strings.Join(setups, "; ")+".")
	}
	if d, err := r.Engine.Dataset(r.View); err == nil {
		if runs := d.Matched.OfKind(record.Request).Where(d.Counts).Len(); runs > 0 {
			sentences = append(sentences, human.Plural(runs, "run")+".")
		}
	}
	return render.Printable(strings.TrimSpace(strings.Join(append(sentences, r.scope()), " ")))
}

// scope says in words which records the view selects.
func (r Redacted) scope() string {
	if r.byLines {
		return "The records were chosen by text that is hidden here."
	}
	return scope(r.View)
}
