package dialecttest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/loadtest"
	"tokscope/parse/internal/mlx"
	"tokscope/parse/internal/ollama"
	"tokscope/parse/internal/sensors"
	"tokscope/parse/internal/serving"
)

type family struct {
	Family
	formats []format.Format
	// countFromEarlier are the figures that count from an earlier line, and so may differ where the start is cut.
	countFromEarlier []record.Field
}

var families = []family{
	{"loadtest", loadtest.Formats, nil},
	{"mlx", mlx.Formats, nil},
	{"ollama", ollama.Formats, []record.Field{record.OtherS, record.LoadS}},
	{"sensors", sensors.Formats, nil},
	{"serving", serving.Formats, []record.Field{record.DraftTokens, record.DraftAccepted, record.DraftRate, record.DraftLength, record.LoadS, record.Needed}},
}

func TestCuts(t *testing.T) {
	for _, f := range families {
		t.Run(string(f.Family), f.checkCuts)
	}
}

// figures lists the numbers in the family's records as "LINE KIND NAME=VALUE".
func (f family) figures(t testing.TB, log string, except ...record.Field) (list []string) {
	t.Helper()
	table := logtest.Read(t, log)
	fields := table.OwnFields()
	for r := range record.All(table).All() {
		if !slices.ContainsFunc(f.formats, func(g format.Format) bool { return g.Name == r.Format() }) {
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

// checkCuts fails if a sample that is cut at either end gives a figure that the whole does not.
func (f family) checkCuts(t *testing.T) {
	const mostCuts = 60
	values := func(log string, except ...record.Field) []string {
		list := f.figures(t, log, except...)
		for i, figure := range list {
			_, list[i], _ = strings.Cut(figure, " ") // a block that lost its start begins at another line
		}
		return list
	}
	for _, name := range f.Samples(t) {
		log := f.Sample(t, name)
		whole := values(log + "\n")
		for at := 1; at < len(log); at += 1 + len(log)/mostCuts {
			if wrong := lacking(values(log[:at], clockFields...), whole); len(wrong) > 0 {
				t.Errorf("%s, ending %q: %v", name, log[max(0, at-40):at], wrong)
			}
			if wrong := lacking(values(log[at:], slices.Concat(clockFields, f.countFromEarlier)...), whole); len(wrong) > 0 {
				t.Errorf("%s, beginning %q: %v", name, log[at:min(len(log), at+40)], wrong)
			}
		}
	}
}

// FuzzRead reads changed samples. None may panic, or give a record a line that it does not have, or a setup an endless figure.
func FuzzRead(fuzz *testing.F) {
	for _, f := range append(families, family{Family: "prometheus"}) {
		for _, name := range f.Samples(fuzz) {
			fuzz.Add(f.Sample(fuzz, name))
		}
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

// BenchmarkRead measures the reading of a sample's last lines, repeated after the whole of it.
func BenchmarkRead(b *testing.B) {
	const size = 8 << 20
	for name, lastLines := range map[string]int{
		"loadtest/synthetic-serve.txt": 19, "mlx/synthetic-benchmark.txt": 4, "ollama/ollama-server.log": 15,
		"sensors/synthetic-query.csv": 4, "sensors/synthetic-dmon.txt": 1, "sensors/synthetic-powermetrics.txt": 36,
		"serving/synthetic-vllm-v1.log": 2, "serving/synthetic-sglang.log": 1, "serving/synthetic-tabby.log": 9,
	} {
		b.Run(name, func(b *testing.B) {
			log := logtest.Sample(b, name)
			lines := strings.SplitAfter(log, "\n")
			tail := strings.Join(lines[len(lines)-1-lastLines:], "")
			log += strings.Repeat(tail, size/len(tail))
			b.SetBytes(int64(len(log)))
			b.ReportAllocs()
			for b.Loop() {
				logtest.Read(b, log)
			}
		})
	}
}
