package llamacpp

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const cliFormat = "llama-cli"

// cli reads llama-cli and the programs that print the library's timing block.
type cli struct {
	s           *source
	talking     bool // the model's text may be on the screen
	speculative speculative
	completing  bool // and will be until the timing block
}

func newCLI(sink *format.Sink) format.Reader {
	c := &cli{s: sourceOf(sink)}
	return c.s.newTool(cliFormat, c)
}

func (c *cli) finish() { dialect.Flush(c.s.Sink, &c.speculative.open) }

var bannerLines = []string{"modalities :", "modalities:", "available commands:", "/exit or", "/regen ", "/clear ", "/read ", "/glob ", "/image ", "/audio ", "Exiting..."}

func (c *cli) line(m *message) bool {
	s := c.s
	switch {
	case s.perfLine(m):
		c.finish()
		c.talking, c.completing = false, false
	case c.speedLine(m), c.bannerLine(m), c.speculative.line(s, m):
	case scan.HasPrefix(m.text, "Llama.generate:"):
		c.prefixMatch(m)
	case scan.HasPrefix(m.text, "generate: n_ctx"):
		c.talking, c.completing = true, true
		return false
	default:
		return c.talking && c.isSpeech(m)
	}
	return true
}

// prefixMatch reads llama-cpp-python's "19 prefix-match hit, remaining 1 prompt tokens to eval".
func (c *cli) prefixMatch(m *message) {
	c.s.flushPerf()
	if reused, remaining := toCount(m.number(m.body)), m.count("remaining"); reused != unknown && remaining != unknown {
		c.s.perf.expect(m, reused, reused+remaining)
	} else if dialect.Has(m.body, "re-evaluating full prompt") {
		c.s.Add(c.s.runOf(m).event(record.Warning, record.TopicCacheMiss, m.body, noTask))
	}
}

// isSpeech reports whether a line is the model's, and so no heading or table. Further than a look ahead
// from the figures the log may have been cut, so only words are taken there.
func (c *cli) isSpeech(m *message) bool {
	if c.s.isCommon(m) {
		return false
	}
	if c.completing && (dialect.Has(m.text, " ") || !dialect.Has(m.text, ",")) && !bytes.ContainsAny(m.text, "0123456789|\t{}\"") {
		return true
	}
	for l := range m.line.Ahead() {
		if isSpeedLine(l.Text) || perfStart(l.Text) >= 0 {
			return true
		}
	}
	return false
}

func isSpeedLine(b []byte) bool {
	return dialect.Has(b, "Generation:") && dialect.Has(b, "t/s") && dialect.Has(b, "|")
}

// speedLine reads "[ Prompt: 19.5 t/s | Generation: 11.8 t/s ]".
func (c *cli) speedLine(m *message) bool {
	if !isSpeedLine(m.text) || !scan.Contains(m.text, "t/s | Generation:") {
		return false
	}
	r := c.s.runOf(m)
	r.started = true
	d := r.draft(cliFormat, record.Request, r.now)
	d.Set(record.PrefillTPS, rateAfter(m.text, "Prompt:"))
	d.Set(record.DecodeTPS, rateAfter(m.text, "Generation:"))
	dialect.SetAsideOneToken(d)
	c.s.Add(d)
	return true
}

func (c *cli) bannerLine(m *message) bool {
	if rest, ok := scan.Cut(m.text, "build : b"); ok && scan.HasPrefix(textAfter(m.line), "model") {
		readBuild(c.s.runOf(m), m, rest)
		c.talking = true
		return true
	}
	if !c.talking {
		return isBannerArt(m.text) || scan.HasPrefix(m.text, "Loading model...")
	}
	if rest, ok := scan.Cut(m.text, "model :"); ok && c.s.adjacent && !m.line.Unended {
		c.s.runOf(m).setModel(string(rest))
		return true
	}
	return scan.HasAnyPrefix(m.text, bannerLines...) || isBannerArt(m.text)
}

func isBannerArt(b []byte) bool {
	return len(b) > 0 && b[0] == "█"[0] && len(bytes.Trim(b, "▄█▀ ")) == 0
}
