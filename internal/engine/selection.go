package engine

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/analysis/slowest"
	"tokscope/internal/analysis/usage"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A wholeLog is the records as the user has marked them, and what is judged on all of them.
// It outlasts changes of the filter and the zoom.
type wholeLog struct {
	view    view.View // only the parts that wholeLogView keeps
	dataset *dataset.Dataset

	findings    []doc.Finding
	hasFindings bool
}

// A selection is what a view shows of the whole log.
type selection struct {
	log     *wholeLog
	dataset *dataset.Dataset

	overview *doc.Document
	compared view.Comparison // the choices that the overview's answer follows
}

// wholeLogView keeps the choices on which the judgement of the whole log depends.
func wholeLogView(v view.View) view.View {
	for _, onlyShown := range []view.Input{slowest.RequestInput, usage.ByInput} {
		v.Set(onlyShown, "")
	}
	return view.View{Warmup: v.Warmup, Discard: v.Discard, SensorOffset: v.SensorOffset, Inputs: v.Inputs}
}

func showsAlike(a, b view.View) bool {
	return a.Filter == b.Filter && reflect.DeepEqual(a.Time, b.Time) && maps.Equal(a.Inputs, b.Inputs)
}

// Dataset returns the dataset of a view. A mistake in a filter is a *filter.Error.
func (e *Engine) Dataset(v view.View) (*dataset.Dataset, error) {
	s, err := e.selected(v)
	if err != nil {
		return nil, err
	}
	return s.dataset, nil
}

// Rows returns the records that pass a view's filter and zoom.
func (e *Engine) Rows(v view.View) (record.Rows, error) {
	d, err := e.Dataset(v)
	if err != nil {
		return record.Rows{}, err
	}
	return d.Matched, nil
}

func (e *Engine) selected(v view.View) (*selection, error) {
	log, err := e.wholeLog(v)
	if err != nil {
		return nil, err
	}
	if s := e.selection; s != nil && s.log == log && showsAlike(s.dataset.View, v) {
		return s, nil
	}
	f, err := filter.Parse(v.Filter)
	if err != nil {
		return nil, err
	}
	matched, err := f.Apply(log.dataset.Within(log.dataset.All, v.Time))
	if err != nil {
		return nil, err
	}
	named := dataset.Named{
		Kind: f.Names(record.KindField.Name()), Role: f.Names(record.RoleField.Name()), Status: f.Names(record.StatusField.Name()),
	}
	d := log.dataset.Select(matched, named)
	d.View.Filter, d.View.Time, d.View.Inputs = v.Filter, v.Time, v.Inputs
	e.selection, e.listing = &selection{log: log, dataset: d}, nil
	return e.selection, nil
}

func (e *Engine) wholeLog(v view.View) (*wholeLog, error) {
	v = wholeLogView(v)
	if e.selection != nil && reflect.DeepEqual(e.selection.log.view, v) {
		return e.selection.log, nil
	}
	e.selection = nil
	tables := e.tables()
	for role, text := range [...]string{record.Warmup: v.Warmup, record.Discarded: v.Discard} {
		var err error
		tables, err = withRole(tables, record.Role(role), text)
		if err != nil {
			return nil, err
		}
	}
	return &wholeLog{view: v, dataset: dataset.New(record.All(tables...), v)}, nil
}

// withRole returns copies of the tables in which the records that pass a filter, other than events, have a role.
func withRole(tables []*record.Table, role record.Role, filterText string) ([]*record.Table, error) {
	if strings.TrimSpace(filterText) == "" {
		return tables, nil
	}
	f, err := filter.Parse(filterText)
	if err != nil {
		return nil, err
	}
	passed, err := f.Apply(record.All(tables...))
	if err != nil {
		return nil, err
	}
	marked := map[record.Row]bool{}
	for r := range passed.All() {
		marked[r] = r.Kind() != record.Event
	}
	copies := make([]*record.Table, len(tables))
	for i, t := range tables {
		copies[i] = t.WithRoles(func(r record.Row) (record.Role, bool) { return role, marked[r] })
	}
	return copies, nil
}

// scope says in words which records a view selects, or "" for all as they are.
func scope(v view.View) string {
	var parts []string
	if f := strings.TrimSpace(v.Filter); f != "" {
		parts = append(parts, fmt.Sprintf("Only records where %s.", f))
	}
	if v.Time != nil {
		parts = append(parts, fmt.Sprintf("Only from %s.", v.Time.Times()))
	}
	if f := strings.TrimSpace(v.Warmup); f != "" {
		parts = append(parts, fmt.Sprintf("Marked as warm-up: %s.", f))
	}
	if f := strings.TrimSpace(v.Discard); f != "" {
		parts = append(parts, fmt.Sprintf("Marked as discarded: %s.", f))
	}
	return strings.Join(parts, " ")
}
