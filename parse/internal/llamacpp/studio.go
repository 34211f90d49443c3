package llamacpp

import (
	"bytes"
	"slices"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// Beginnings of LM Studio's lines. The first are proof of it.
var (
	studioSigns = []string{"[LM STUDIO SERVER]", "Cache reuse summary:", "Target model llama_perf stats", "target model llama_perf stats", "Received request: POST to", "Received request: GET to"}
	studioTexts = []string{
		"Total prompt tokens:", "Prompt tokens to decode:", "BeginProcessingPrompt", "FinishedProcessingPrompt", "PromptProcessing:",
		"Sampling params:", "Sampling:", "logits ->", "Looking for the longest", "About to generate",
	}
)

// studioLine reads LM Studio's developer log, which prints the library's timing block after each reply.
// A header with the time and the level stands before each message, or on the line above it.
func (s *source) studioLine(m *message) bool {
	b := m.text
	isHeader := m.tag != noLevel && m.stamp.Form != clock.None
	model, isModels := studioModel(b)
	s.studio = s.studio || isModels || scan.HasAnyPrefix(b, studioSigns...) || scan.HasPrefix(b, "Generate: n_ctx")
	switch {
	case isHeader && len(b) == 0:
		s.studio = s.studio || m.tag == debugLevel
	case !s.studio:
		return false
	case dialect.Has(b, "raft model llama_perf stats"):
		s.flushPerf()
		s.expectRepeat(m.line.Number, 2)
		return true
	case s.perfLine(m):
		return true
	case !isModels && !scan.HasAnyPrefix(b, studioSigns...) && !scan.HasAnyPrefix(b, studioTexts...) && (!isHeader || s.isCommon(m)):
		return false
	}
	r := s.runOf(m)
	if s.studio {
		r.setup.Engine = record.EngineLMStudio
	}
	switch {
	case isModels:
		r = r.serveModel(m, model)
	case scan.HasPrefix(b, "Cache reuse summary:"):
		s.flushPerf()
		s.perf.expect(m, m.count("summary:"), m.count("/"))
	case scan.HasPrefix(b, "Prompt tokens to decode:"): // at least 1, even where all of it matched
		if computed := m.count(":"); s.perf.told && computed != unknown && s.perf.whole >= computed {
			s.perf.expect(m, s.perf.whole-computed, s.perf.whole)
		}
	case scan.HasPrefix(b, "[LM STUDIO SERVER] Client disconnected") && !s.chats.replied: // some versions say so after every reply
		r.s.Add(r.event(record.Info, record.TopicCancelled, b, noTask))
	case m.tag == errorLevel && len(b) > 0:
		r.s.Add(r.event(record.Error, "", b, noTask))
	}
	s.chats.follow(r, m)
	if bytes.HasSuffix(b, []byte(" {")) {
		r.dump = newDump(document)
	}
	return true
}

var studioModelTexts = []string{"Prompt processing progress:", "Running chat completion", "Generated prediction:", "Generated packet:", "Streaming response", "Finished streaming"}

// studioModel reads the name in "[qwen/qwen3-4b] Prompt processing progress: 0.0%".
func studioModel(b []byte) (name []byte, ok bool) {
	if !scan.HasPrefix(b, "[") {
		return nil, false
	}
	name, rest, _ := bytes.Cut(b[1:], []byte("] "))
	return name, scan.HasAnyPrefix(rest, studioModelTexts...) && string(name) != "LM STUDIO SERVER"
}

// longestRequest is the seconds after which a request that has not ended is taken to be lost.
const longestRequest = 600

// serveModel returns the run of the model that a line names. One log holds each model that was used,
// and the timings name none, so a request under way stays with the model that it began with.
func (r *run) serveModel(m *message, name []byte) *run {
	if r.alias == string(name) || r.alias != "" && slices.ContainsFunc(r.busy, func(t *task) bool { return t.start > r.now.seconds-longestRequest }) {
		return r
	}
	if r.alias != "" {
		r = r.restart(m)
	}
	r.alias = string(name)
	r.cite()
	return r
}
