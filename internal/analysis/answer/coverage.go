package answer

import (
	"cmp"
	"fmt"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A subject is something that the rules look for, if the log can show it.
type subject struct {
	name  string
	shown func(*dataset.System) bool
	// how tells how to get a log that shows it. Where no tip applies, the subject goes unmentioned.
	how []advice.Tip
}

func having(fields ...record.Field) func(*dataset.System) bool {
	return func(s *dataset.System) bool { return slices.ContainsFunc(fields, s.Rows.MayHave) }
}

var subjects = []subject{
	{name: "errors", shown: func(*dataset.System) bool { return true }},
	{name: "slowdowns", shown: findings.CanShowSlowdown, how: []advice.Tip{
		advice.Say(fmt.Sprintf("that takes the speeds of %d requests or more", findings.FewestSpeeds)).Except(record.EngineVLLM, record.EngineSGLang),
		advice.Say(fmt.Sprintf("that takes %d throughput lines or more", findings.FewestWindows)).For(record.EngineVLLM, record.EngineSGLang),
	}},
	{name: "prompt cache", shown: having(record.CachedTokens, record.MatchedTokens)},
	{name: "context limit", shown: func(s *dataset.System) bool { return dataset.HasServer(s.Tables[0]) }},
	{name: "queueing", shown: having(record.Waiting, record.QueueS)},
	{name: "KV cache usage", shown: having(record.KVUsage)},
	{
		name:  "GPU offload and memory",
		shown: func(s *dataset.System) bool { return slices.ContainsFunc(s.Setups, showsPlacement) },
		how: []advice.Tip{
			advice.Say("copy the log from its start, with {}", advice.Enable(advice.Verbosity)).For(record.EngineLlamaCpp),
			advice.Say("add the server's log, or the output of `ollama ps`").For(record.EngineOllama),
			advice.Say("copy the log from its start").For(record.EngineKobold, record.EngineLMStudio),
		},
	},
	{name: "each request's latency", shown: having(record.TotalS, record.TTFTS, record.DecodeTPS), how: []advice.Tip{
		advice.Say("run `vllm bench serve`").For(record.EngineVLLM),
		advice.Say("run `python -m sglang.bench_serving`").For(record.EngineSGLang),
	}},
	{name: "throttling", shown: having(record.Throttle, record.ClockMHz), how: []advice.Tip{
		advice.Say("add a log of `nvidia-smi` or `powermetrics`"),
	}},
}

func showsPlacement(u *record.Setup) bool { return u.Layers > 0 || len(u.Memory) > 0 }

// addCoverage says what was checked, what the log cannot show, and how much of it was not understood.
func (in Input) addCoverage(a *doc.Answer) {
	if !dataset.IsInference(in.Dataset.All) {
		return
	}
	systems := in.Dataset.Systems()
	var checked, unchecked []string
	for _, s := range subjects {
		if slices.ContainsFunc(systems, s.shown) {
			checked = append(checked, s.name)
		} else if how, _ := targetOf(systems).Write(s.how...); how != "" {
			unchecked = append(unchecked, s.name+" ("+how+")")
		}
	}
	a.Checked = append(checked, a.Checked...)
	a.Unchecked = append(unchecked, a.Unchecked...)
}

// targetOf returns the first engine that the systems name.
func targetOf(systems []*dataset.System) advice.Target {
	var engine string
	for _, s := range systems {
		for _, setup := range s.Setups {
			engine = cmp.Or(engine, setup.Engine)
		}
		for _, format := range s.Tables[0].Formats {
			engine = cmp.Or(engine, format.Traits.Engine)
		}
	}
	return advice.Target{Engine: engine}
}

// Much of a log was not understood from unreadLines lines, and unreadShare of them all.
const unreadLines, unreadShare = 20, 0.5

// unread says how much of the logs no format knew, where that is much.
func unread(sources []doc.Source) string {
	var unknown, lines int
	for _, s := range sources {
		unknown += s.Unknown
		lines += s.Lines
	}
	if unknown < unreadLines || float64(unknown) < unreadShare*float64(lines) {
		return ""
	}
	return fmt.Sprintf("%s of %s were not understood, so something may have been missed.", human.Count(unknown), human.Plural(lines, "line"))
}
