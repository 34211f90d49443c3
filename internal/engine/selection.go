package engine

import (
	"fmt"
	"strings"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/analysis/overview"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A selection is the records that a view leaves, and what has been worked out from them.
type selection struct {
	key  selectionKey
	rows record.Rows
	// anyKind says that the filter chose a kind or a role, so no further choice is made for the user.
	anyKind bool

	findings    []doc.Finding
	hasFindings bool
	overview    *doc.Document
}

// A selectionKey is the parts of a view that choose records.
type selectionKey struct {
	filter, warmup, discard string
	timed, hasOffset        bool
	time                    view.Span
	offset                  float64
}

func keyOf(v view.View) selectionKey {
	key := selectionKey{filter: v.Filter, warmup: v.Warmup, discard: v.Discard}
	if key.timed = v.Time != nil; key.timed {
		key.time = *v.Time
	}
	if key.hasOffset = v.SensorOffset != nil; key.hasOffset {
		key.offset = *v.SensorOffset
	}
	return key
}

// Rows returns the records that a view selects. A mistake in a filter is a *filter.Error.
func (e *Engine) Rows(v view.View) (record.Rows, error) {
	s, err := e.selected(v)
	if err != nil {
		return record.Rows{}, err
	}
	return s.rows, nil
}

func (e *Engine) selected(v view.View) (*selection, error) {
	key := keyOf(v)
	if e.selection != nil && e.selection.key == key {
		return e.selection, nil
	}
	e.selection, e.listing = nil, nil
	f, err := filter.Parse(v.Filter)
	if err != nil {
		return nil, err
	}
	rows := record.All(e.tables()...)
	if err := assignRoles(rows, v); err != nil {
		return nil, err
	}
	if key.timed {
		rows = within(rows, key)
	}
	if rows, err = f.Apply(rows); err != nil {
		return nil, err
	}
	e.selection = &selection{key: key, rows: rows, anyKind: f.Names(record.KindField.Name()) || f.Names(record.RoleField.Name())}
	return e.selection, nil
}

// assignRoles makes warm-ups and discarded runs of the runs that the user has marked so.
func assignRoles(rows record.Rows, v view.View) error {
	for _, t := range rows.Tables() {
		t.SetRoles(nil)
	}
	roles := map[record.Row]record.Role{}
	for role, text := range [...]string{record.Warmup: v.Warmup, record.Discarded: v.Discard} {
		if strings.TrimSpace(text) == "" {
			continue
		}
		f, err := filter.Parse(text)
		if err != nil {
			return err
		}
		marked, err := f.Apply(rows)
		if err != nil {
			return err
		}
		for r := range marked.All() {
			if r.Kind() != record.Event {
				roles[r] = record.Role(role)
			}
		}
	}
	if len(roles) == 0 {
		return nil
	}
	for _, t := range rows.Tables() {
		t.SetRoles(func(r record.Row) (record.Role, bool) {
			role, ok := roles[r]
			return role, ok
		})
	}
	return nil
}

// within keeps the records in the view's stretch of time. A sensor log beside an engine's is on the engine's clock.
func within(rows record.Rows, key selectionKey) record.Rows {
	offset, joined := overview.ProposedOffset(rows)
	if joined && key.hasOffset {
		offset = key.offset
	}
	return rows.Where(func(r record.Row) bool {
		t, ok := r.Num(record.TimeS)
		if joined && r.Kind() == record.Sample {
			t += offset
		}
		return ok && t >= key.time.From && t <= key.time.To
	})
}

// scope says in words which records a view selects, or "" for all as they are.
func scope(v view.View) string {
	var parts []string
	if f := strings.TrimSpace(v.Filter); f != "" {
		parts = append(parts, fmt.Sprintf("Only records where %s.", f))
	}
	if v.Time != nil {
		parts = append(parts, fmt.Sprintf("Only from %s to %s.", human.Clock(v.Time.From), human.Clock(v.Time.To)))
	}
	if f := strings.TrimSpace(v.Warmup); f != "" {
		parts = append(parts, fmt.Sprintf("Marked as warm-up: %s.", f))
	}
	if f := strings.TrimSpace(v.Discard); f != "" {
		parts = append(parts, fmt.Sprintf("Marked as discarded: %s.", f))
	}
	return strings.Join(parts, " ")
}
