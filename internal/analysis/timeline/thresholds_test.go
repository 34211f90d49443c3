package timeline

import (
	"slices"
	"strings"
	"testing"
	"time"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
)

var repeat = logtest.Lines

func sectionOf(lists ...[]string) []doc.Section {
	return Section(dataset.Of(sweeptest.Rows(slices.Concat(lists...)...)), nil)
}

func TestThresholdsOfTheAxis(t *testing.T) {
	check := logtest.Boundaries(t)
	const request = "format=llama-server total_s=1"
	check("records that are worth a timeline", 2, 3, func(x float64) bool { return sectionOf(repeat(x, request)) != nil })
	check("seconds that are no misread clock", 1e10, 0.99e10, func(x float64) bool {
		return sectionOf(repeat(2, request), repeat(1, "format=llama-server total_s=%v", x)) != nil
	})
	check("requests with a time, of fifty", 39, 40, func(x float64) bool {
		return logtest.Says(sectionOf(repeat(x, request+" time_s=#"), repeat(50-x, request)), "time since start")
	})
	check("seconds between logs that share a clock", 3, 2, func(x float64) bool {
		return chartOf(t, nil, job(noon, 3), job(noon.Add(time.Duration(x)*time.Second), 20)).X.Origin != nil
	})
	check("logs that are drawn", 8, 9, func(x float64) bool {
		return strings.Contains(chartOf(t, nil, slices.Repeat([]string{job(noon, 3)}, int(x))...).Note, "1 more log")
	})
	check("marks that are drawn", 9, 8, func(x float64) bool {
		found := doc.Finding{Severity: doc.Problem, At: doc.Ref{Source: "a.log", Line: 2}, Mark: doc.FindingMark{Label: "failed"}}
		return len(chartOf(t, slices.Repeat([]doc.Finding{found}, int(x)), job(noon, 3)).Marks) == int(x)
	})
}

func TestThresholdsOfTheTracks(t *testing.T) {
	check := logtest.Boundaries(t)
	check("requests that are binned", 300, 301, func(x float64) bool { return logtest.Says(chartOf(t, nil, requests(int(x))), "largest request") })
	check("requests whose progress is drawn", 301, 300, func(x float64) bool {
		points := repeat(3, "format=llama-server kind=progress phase=decode request=1 output_tokens=#00 decode_s=# decode_tps=100")
		tracks := sectionOf(points, repeat(x, "format=llama-server request=# output_tokens=400 decode_s=4 decode_tps=100"))[0].Charts[0].Tracks
		return len(tracks[2].Series[0].Points) > int(x)
	})
	check("speeds that are binned", 600, 601, func(x float64) bool { return logtest.Says(chartOf(t, nil, requests(int(x))), "median of") })
	check("time that is more than rounding", 100.4, 100.6, func(x float64) bool {
		return len(sectionOf(repeat(3, "format=llama-server decode_s=100 total_s=%v", x))[0].Charts[0].Tracks[0].Series[otherPhase].Points) > 0
	})
	check("streams that get a track", 1, 2, func(x float64) bool {
		return logtest.Says(sectionOf(repeat(3, "format=llama-server total_s=1 concurrency=%v", x)), "Concurrent requests")
	})
	power := func(samples ...[]string) []doc.Series { return sectionOf(samples...)[0].Charts[0].Tracks[0].Series }
	breaks := func(times string, last float64) bool {
		return power(repeat(5, "kind=sample power_w=9 time_s=%s", times), repeat(1, "kind=sample power_w=9 time_s=%v", last))[0].Points[5].Gap
	}
	check("seconds that break a line", 15, 16, func(x float64) bool { return breaks("#", 5+x) })
	check("steps that break a line", 10, 10.1, func(x float64) bool { return breaks("#0", 50+10*x) })
	check("readings that are all drawn", 401, 400, func(x float64) bool {
		return len(power(repeat(x, "kind=sample power_w=9 time_s=#"))[0].Points) == int(x)
	})
	check("devices that are all drawn", 9, 8, func(x float64) bool {
		return len(power(repeat(x, "kind=sample power_w=9 time_s=1 series=g#"), repeat(x, "kind=sample power_w=9 time_s=2 series=g#"))) == int(x)
	})
}
