package builds

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// A Build is one version of the software.
type Build struct {
	Name   string // "b6898", "0.9.2" or a date
	Commit string // may be ""
	order  []float64
	isDate bool
}

func (b Build) String() string {
	if b.Commit == "" || b.Commit == b.Name {
		return b.Name
	}
	return b.Name + " (" + b.Commit + ")"
}

// versionOrder returns the numbers of a version such as b6898, v0.9.2 or 0.10.0rc1, or nil for a hash or a word.
func versionOrder(text string) []float64 {
	text, _, _ = strings.Cut(strings.TrimLeft(strings.ToLower(text), "bv"), "+")
	end := strings.IndexFunc(text+" ", func(r rune) bool { return !unicode.IsDigit(r) && r != '.' })
	release, suffix := strings.TrimSuffix(text[:end], "."), text[end:]
	if release == "" || suffix != "" && !strings.Contains(release, ".") && suffix[0] != '-' && suffix[0] != ' ' {
		return nil
	}
	const parts = 4
	order := make([]float64, parts+1)
	for i, part := range strings.SplitN(release, ".", parts) {
		order[i], _ = strconv.ParseFloat(part, 64)
	}
	if slices.ContainsFunc([]string{"rc", "dev", "alpha", "beta", "pre"}, func(word string) bool { return strings.Contains(suffix, word) }) {
		order[parts] = -1 // before its release
	}
	for _, number := range strings.FieldsFunc(suffix, func(r rune) bool { return !unicode.IsDigit(r) }) {
		x, _ := strconv.ParseFloat(number, 64)
		order = append(order, x)
	}
	return order
}

// Where nothing names the builds, dates make a history if there are fewestDays. Runs that follow no plan must be one a day.
const fewestDays, mostDatedRuns = 5, 5000

// buildsOf returns the builds in order, and for each run the index of its own. It returns none unless every run has a build with an order.
func buildsOf(runs record.Rows, planned bool) (builds []Build, index []int32) {
	numbered, commit := versionFields(runs)
	dated := runs.MayHave(record.Time) && (commit != "" || runs.Len() <= mostDatedRuns)
	if numbered == "" && !dated {
		return nil, nil
	}
	place := map[string]int32{}
	index = make([]int32, runs.Len())
	for i := range index {
		r := runs.At(i)
		var b Build
		if commit != "" && r.Get(commit).Present() {
			b.Commit = r.Get(commit).String()
		}
		seconds, hasTime := r.Num(record.Time)
		switch {
		case numbered != "":
			b.Name = r.Get(numbered).String()
		case !hasTime:
			return nil, nil
		default:
			b.Name, b.order = cmp.Or(b.Commit, time.Unix(int64(seconds), 0).UTC().Format(time.DateOnly)), []float64{seconds}
			b.isDate = commit == ""
		}
		if _, seen := place[b.Name]; !seen {
			place[b.Name] = int32(len(builds))
			builds = append(builds, b.named(numbered))
		}
		index[i] = place[b.Name]
	}
	nightly := len(builds) >= fewestDays && (planned || runs.Len() == len(builds))
	if len(builds) < 2 || numbered == "" && commit == "" && !nightly {
		return nil, nil
	}
	sorted := slices.SortedStableFunc(slices.Values(builds), func(a, b Build) int { return slices.Compare(a.order, b.order) })
	rank := map[string]int32{}
	for i, b := range sorted {
		rank[b.Name] = int32(i)
	}
	for i, old := range index {
		index[i] = rank[builds[old].Name]
	}
	return sorted, index
}

// Places returns the place of each run's build in the order of builds. It is empty where they have no order.
func Places(runs record.Rows) map[record.Row]int {
	_, index := buildsOf(runs, true)
	return placesOf(runs, index)
}

func placesOf(runs record.Rows, index []int32) map[record.Row]int {
	places := make(map[record.Row]int, len(index))
	for i, build := range index {
		places[runs.At(i)] = int(build)
	}
	return places
}

// named completes a build that a field numbers. A bare number is written as llama.cpp writes it.
func (b Build) named(field string) Build {
	if field == "" {
		return b
	}
	b.order = versionOrder(b.Name)
	if _, err := strconv.Atoi(b.Name); err == nil && strings.Contains(field, "build") {
		b.Name = "b" + b.Name
	}
	return b
}

// versionFields returns a field that varies and puts the builds in order, and one that varies and only names them.
func versionFields(runs record.Rows) (numbered, commit string) {
	for _, name := range runs.Names() {
		if !dataset.IsVersion(name) || dataset.DescribesModel(name) {
			continue
		}
		_, values := runs.Codes(name)
		ordered := !slices.ContainsFunc(values, func(v record.Value) bool { return !v.Present() || versionOrder(v.String()) == nil })
		switch {
		case len(values) < 2:
		case ordered && !strings.Contains(name, "commit"):
			numbered = cmp.Or(numbered, name)
		default:
			commit = cmp.Or(commit, name)
		}
	}
	return numbered, commit
}
