package view

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A Reading is the user's corrections to how one source is read.
type Reading struct {
	Format string `json:"format,omitempty"` // empty means told by content
	// Meanings maps a source's field name to "FIELD", "FIELD:UNIT", ":UNIT" or "none",
	// as in "tps" to "decode_tps" or "ttft" to "ttft_s:ms".
	Meanings map[string]string `json:"meanings,omitempty"`
}

// A MeaningGroup is some of the fields that a source's name can be said to mean.
type MeaningGroup struct {
	Title  string
	Fields []record.Field
}

// MeaningGroups returns the meanings on offer, the likeliest first. The last group holds those that
// only Records, Explore and filters show.
func MeaningGroups() []MeaningGroup {
	groups := []MeaningGroup{
		{"Speed", []record.Field{record.DecodeTPS, record.PrefillTPS, record.OverallTPS, record.OutputThroughput, record.InputThroughput, record.RequestRate}},
		{"Duration", []record.Field{record.TTFTS, record.TPOTS, record.ITLS, record.TotalS, record.PrefillS, record.DecodeS, record.LoadS, record.QueueS}},
		{"Tokens", []record.Field{record.PromptTokens, record.OutputTokens, record.ContextTokens, record.CachedTokens}},
		{"Load", []record.Field{record.Concurrency, record.OfferedRate, record.Runs, record.FailedRuns}},
		{"Speculative decoding", []record.Field{record.DraftRate, record.DraftTokens, record.DraftAccepted}},
		{"Hardware", []record.Field{record.MemoryBytes, record.PowerW, record.EnergyJ, record.TempC, record.ClockMHz, record.GPUUtil}},
		{"Name and time", []record.Field{record.Model, record.Time, record.TimeS, record.Instance, record.RequestID, record.Level, record.Message}},
	}
	rest := MeaningGroup{Title: "Not shown in the Overview"}
	for _, f := range record.Fields() {
		listed := slices.ContainsFunc(groups, func(g MeaningGroup) bool { return slices.Contains(g.Fields, f) })
		if f > record.StatusField && !listed {
			rest.Fields = append(rest.Fields, f)
		}
	}
	return append(groups, rest)
}

var dimensions = map[record.Unit]scan.Dimension{
	record.Seconds: scan.Time, record.Instant: scan.Time, record.Tokens: scan.TokenCount, record.TokensPerSecond: scan.TokenRate,
	record.PerSecond: scan.EventRate, record.Fraction: scan.Share, record.Bytes: scan.Memory, record.Watts: scan.Power,
	record.Joules: scan.Energy, record.Celsius: scan.Heat, record.Megahertz: scan.Frequency,
}

// DimensionOf returns what a field measures.
func DimensionOf(f record.Field) scan.Dimension { return dimensions[f.Unit()] }

// SourceUnits returns the units that a source's values of f may be said to be in, or nil if there is no choice.
func SourceUnits(f record.Field) []string {
	var names []string
	if units := DimensionOf(f).Units(); len(units) > 1 {
		for _, u := range units {
			names = append(names, u.Name)
		}
	}
	return names
}
