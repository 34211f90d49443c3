// Package dialecttest holds the checks that every reader built on package dialect must pass.
package dialecttest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

// Expect fails unless a log's records of a kind are, in order, those described. A description
// is terms set off by ", ": NAME=VALUE, where a number matches to four digits, or !NAME.
func Expect(t *testing.T, log string, kind record.Kind, want ...string) {
	t.Helper()
	var got []record.Row
	for r := range logtest.Rows(t, log).All() {
		if r.Kind() == kind {
			got = append(got, r)
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d records of kind %v, want %d:\n%s", len(got), kind, len(want), logtest.JSONL(logtest.Rows(t, log)))
	}
	for i, r := range got {
		for term := range strings.SplitSeq(want[i], ", ") {
			name, value, _ := strings.Cut(strings.TrimPrefix(term, "!"), "=")
			if v := record.Col(name).Of(r); !matches(v, value) {
				t.Errorf("%v at line %d: %s is %q, want %q", kind, r.Line(), name, v.String(), value)
			}
		}
	}
}

func matches(v record.Value, want string) bool {
	got, isNumber := v.Num()
	if w, err := strconv.ParseFloat(want, 64); err == nil && isNumber {
		return math.Abs(got-w) <= math.Abs(w)*1e-4
	}
	return v.String() == want
}

// A Family is a package's formats and its folder of samples.
type Family struct {
	Folder  string
	Formats []format.Format
}

// Sample returns the text of one of the family's samples.
func (f Family) Sample(t testing.TB, name string) string {
	t.Helper()
	return logtest.Sample(t, f.Folder+"/"+name)
}

func (f Family) samples(t testing.TB) (names []string) {
	t.Helper()
	for _, path := range logtest.Samples(t) {
		if name, ok := strings.CutPrefix(path, f.Folder+"/"); ok {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		t.Fatalf("%s has no samples", f.Folder)
	}
	return names
}

// figures lists the numbers in the family's records as "LINE KIND NAME=VALUE".
func (f Family) figures(t testing.TB, log string, except ...record.Field) (list []string) {
	t.Helper()
	table := logtest.Read(t, log)
	fields := table.OwnFields()
	for r := range record.All(table).All() {
		if !slices.ContainsFunc(f.Formats, func(g format.Format) bool { return g.Name == r.Format() }) {
			continue
		}
		for _, field := range fields {
			// A runner's own total stands until its host's access line, with the client's, has come.
			provisional := r.Has(record.RequestID) && !r.Has(record.HTTPStatus) && r.Traits().Engine == record.EngineOllama && field == record.TotalS
			provisional = provisional || r.Status() == record.Unfinished && slices.Contains(soFarFields, field)
			if v, ok := r.Num(field); ok && !provisional && !slices.Contains(except, field) {
				list = append(list, fmt.Sprintf("%d %v %s=%.6g", r.Line(), r.Kind(), field.Name(), v))
			}
		}
	}
	return list
}

// soFarFields say how far an unfinished request has come.
var soFarFields = []record.Field{record.ReusedTokens, record.ReachedTokens, record.MatchedTokens}

var clockFields = []record.Field{record.Time, record.TimeS, record.StartS, record.WindowS}

// lacking returns the first few of all that are not in some.
func lacking(all, some []string) []string {
	missing := slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
	return missing[:min(len(missing), 4)]
}

// CheckCuts fails if a sample that is cut at either end gives a figure that the whole does not.
// Figures that count from an earlier line may differ where the start is cut.
func (f Family) CheckCuts(t *testing.T, countFromEarlier ...record.Field) {
	const mostCuts = 60
	values := func(log string, except ...record.Field) []string {
		list := f.figures(t, log, except...)
		for i, figure := range list {
			_, list[i], _ = strings.Cut(figure, " ") // a block that lost its start begins at another line
		}
		return list
	}
	for _, name := range f.samples(t) {
		log := f.Sample(t, name)
		whole := values(log + "\n")
		for at := 1; at < len(log); at += 1 + len(log)/mostCuts {
			if wrong := lacking(values(log[:at], clockFields...), whole); len(wrong) > 0 {
				t.Errorf("%s, ending %q: %v", name, log[max(0, at-40):at], wrong)
			}
			if wrong := lacking(values(log[at:], slices.Concat(clockFields, countFromEarlier)...), whole); len(wrong) > 0 {
				t.Errorf("%s, beginning %q: %v", name, log[at:min(len(log), at+40)], wrong)
			}
		}
	}
}

// Fuzz reads changed samples. None may panic, or give a record a line that it does not have, or a setup an endless figure.
func (f Family) Fuzz(fuzz *testing.F) {
	for _, name := range f.samples(fuzz) {
		fuzz.Add(f.Sample(fuzz, name))
	}
	fuzz.Fuzz(func(t *testing.T, log string) {
		table := logtest.Read(t, log)
		for r := range record.All(table).All() {
			if r.Line() < 1 || r.Line() > table.Lines {
				t.Errorf("a record is at line %d of %d", r.Line(), table.Lines)
			}
		}
		for _, s := range table.Setups {
			sum := s.LoadS
			for _, a := range s.Memory {
				sum += a.Bytes
			}
			if !record.Num(sum).Present() {
				t.Errorf("a setup has an endless figure: %+v", *s)
			}
		}
	})
}

// Benchmark measures the reading of a sample's last lines, repeated after the whole of it.
func (f Family) Benchmark(b *testing.B, name string, lastLines int) {
	const size = 8 << 20
	log := f.Sample(b, name)
	lines := strings.SplitAfter(log, "\n")
	tail := strings.Join(lines[len(lines)-1-lastLines:], "")
	log += strings.Repeat(tail, size/len(tail))
	b.SetBytes(int64(len(log)))
	b.ReportAllocs()
	for b.Loop() {
		logtest.Read(b, log)
	}
}
