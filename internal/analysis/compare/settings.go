package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A setting is one combination of the matched fields, with the runs of each side there. A side may have none.
type setting struct {
	key       []record.Value
	runs      []record.Rows
	estimates []dataset.Estimate // filled in by compareSides
}

const maxSettings = 10_000

// varyingSettings returns the settings that vary within some side.
func (s *comparison) varyingSettings() []string {
	return slices.DeleteFunc(s.design.Names(), func(name string) bool {
		return !slices.ContainsFunc(s.sides, func(d side) bool { return varies(d.runs, name) })
	})
}

func varies(runs record.Rows, name string) bool {
	_, values := dataset.Sample(runs, sampleRuns).Codes(name)
	return len(values) > 1
}

// matchProposed matches on the given fields. Files and headings are only where runs stand, so
// it lets go of those if they alone keep most runs from meeting.
func (s *comparison) matchProposed(fields []string) {
	s.matchOn(fields)
	met := s.runsMet()
	if 2*met > s.runs.Len() || !slices.ContainsFunc(fields, dataset.IsContainer) {
		return
	}
	s.matchOn(slices.DeleteFunc(slices.Clone(fields), dataset.IsContainer))
	if s.runsMet() <= met {
		s.matchOn(fields)
	}
}

// runsMet counts the runs at settings that two sides share.
func (s *comparison) runsMet() int {
	n := 0
	for _, c := range s.settings {
		sizes := mapped(c.runs, record.Rows.Len)
		if all := stats.Total(sizes); all > slices.Max(sizes) {
			n += all
		}
	}
	return n
}

func (s *comparison) matchOn(match []string) {
	s.match, s.settings = append([]string{}, match...), nil
	runs := map[string][]record.Rows{}
	var settings []record.Group
	for i, d := range s.sides {
		places := map[string]int{}
		for _, g := range d.runs.GroupBy(match...) {
			key := placeText(match, g.Key, places)
			if runs[key] == nil {
				runs[key] = make([]record.Rows, len(s.sides))
				settings = append(settings, g)
				runs[dataset.KeyText(g.Key)] = runs[key]
			}
			runs[key][i] = g.Rows
		}
	}
	dataset.SortGroups(settings)
	for _, g := range settings {
		s.settings = append(s.settings, setting{key: g.Key, runs: runs[dataset.KeyText(g.Key)]})
	}
}

// placeText returns the text by which a setting is matched. Results that only their line tells apart are
// matched by their order within the side, which places counts.
func placeText(match []string, key []record.Value, places map[string]int) string {
	i := slices.Index(match, record.LineField.Name())
	if i < 0 {
		return dataset.KeyText(key)
	}
	others := dataset.KeyText(slices.Delete(slices.Clone(key), i, i+1))
	places[others]++
	return others + "#" + strconv.Itoa(places[others])
}

func (c setting) has(side int) bool { return c.runs[side].Len() > 0 }

// matches reports whether the comparison matches on a field, under any of its names.
func (s *comparison) matches(name string) bool {
	setting, ok := s.design.Setting(name)
	return slices.Contains(s.match, name) || ok && slices.ContainsFunc(s.match, setting.Is)
}

func (s *comparison) whyNoMatch() string {
	other := (s.base + 1) % len(s.sides)
	return fmt.Sprintf("The sides share no setting: %s has %s, while %s has %s. Run both with the same settings, or match on fewer than %s.",
		s.baseline().label, s.someSettings(s.settingsOnlyOf(s.base, other)),
		s.sides[other].label, s.someSettings(s.settingsOnlyOf(other, s.base)), human.List(s.match))
}

func (s *comparison) settingsOnlyOf(side, other int) []setting {
	return slices.DeleteFunc(slices.Clone(s.settings), func(c setting) bool { return !c.has(side) || c.has(other) })
}

func (s *comparison) settingLabel(key []record.Value) string {
	if label := dataset.KeyLabel(s.match, key); label != "" {
		return label
	}
	return "no " + human.List(mapped(s.match, dataset.Term))
}

// someSettings names a few settings.
func (s *comparison) someSettings(settings []setting) string {
	const shown = 3
	labels := mapped(settings[:min(len(settings), shown)], func(c setting) string { return s.settingLabel(c.key) })
	if len(settings) > shown {
		labels = append(labels, human.Count(len(settings)-shown)+" more")
	}
	if n := len(labels); len(s.match) > 1 && n > 1 {
		return strings.Join(labels[:n-1], "; ") + "; and " + labels[n-1]
	}
	return human.List(labels)
}
