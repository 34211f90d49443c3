package human

import (
	"math"
	"slices"
	"testing"

	"tokscope/internal/model/record"
)

func TestFigures(t *testing.T) {
	for _, c := range [][2]string{
		{Count(89011), "89,011"}, {Count(-1234567.4), "-1,234,567"}, {Count(math.NaN()), Missing}, {Plural(1, "run"), "1 run"},
		{Number(1443.4), "1,443"}, {Number(376.88), "376.9"}, {Number(999.96), "1,000"}, {Number(9.996), "10.0"},
		{Number(4.97), "4.97"}, {Number(0.1449), "0.145"}, {Number(0.9996), "1.00"},
		{Seconds(0.05444), "54.4 ms"}, {Seconds(0.552), "552 ms"}, {Seconds(9.31), "9.31 s"}, {Seconds(59.97), "1 min"},
		{Seconds(302.3), "5 min 2 s"}, {Seconds(7500), "2 h 5 min"}, {Clock(73.9), "1:13"}, {Clock(7509), "2:05:09"},
		{Bytes(719e6), "719 MB"}, {Bytes(1.63e9), "1.63 GB"}, {Percent(0.4571), "45.7%"}, {Percent(1), "100%"}, {Ratio(1.2058), "1.21×"},
		{RoughSeconds(5.02), "5 s"}, {RoughSeconds(0.43), "0.4 s"}, {RoughSeconds(121), "2 min"},
		{Deviation(record.TokensPerSecond, 0.01), "0.01"}, {Deviation(record.TokensPerSecond, 12.94), "12.9"},
		{List([]string{"a", "b", "c"}), "a, b and c"}, {In(record.Watts, 272.506), "272.5 W"},
		{Value("kv_usage", record.Num(0.5)), "50%"}, {Value("N", record.Num(8192)), "8,192"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestWordsAreClippedAndCapitalised(t *testing.T) {
	got := []string{Clip("héron", 5), Clip("hérons", 5), Capital("égret"), Capital(""), WholePercent(0.456), WholePercent(0.004)}
	if want := []string{"héron", "héro…", "Égret", "", "46%", "0.4%"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
