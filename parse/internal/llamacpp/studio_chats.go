package llamacpp

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// studioChats follows LM Studio's own lines about its requests. They are all that its log has for
// an MLX model, or without llama.cpp's debug lines.
type studioChats struct {
	open    int
	began   moment // of the latest
	alone   bool   // no other was open beside it, so the next reply is its own
	replied bool   // the latest has had its reply
	timed   bool   // llama.cpp will print the request's timings
}

func (c *studioChats) follow(r *run, m *message) {
	b := m.text
	if _, rest, named := bytes.Cut(b, []byte("] ")); named && b[0] == '[' {
		b = rest
	}
	switch {
	case scan.HasAnyPrefix(b, "Running chat completion", "Processing queued request"):
		if r.now.seconds-c.began.seconds > longestRequest {
			c.open = 0
		}
		*c = studioChats{open: c.open + 1, began: r.now, alone: c.open == 0, timed: c.timed && c.open > 0}
		r.commit()
	case scan.HasAnyPrefix(b, "Generate: n_ctx", "Cache reuse summary:") || scan.HasAnyPrefix(b, studioTexts...):
		c.timed = true
	case scan.HasPrefix(b, "Finished streaming"), dialect.Has(b[:min(len(b), longestModelName)], "Generated prediction:"):
		if c.open > 0 && !c.timed && !r.started {
			c.add(r)
		}
		c.open, c.replied = max(c.open-1, 0), true
	case m.tag == errorLevel, scan.HasPrefix(b, "Client disconnected") && !c.replied:
		c.open = max(c.open-1, 0)
	}
}

// longestModelName is how far into a line its words may begin.
const longestModelName = 200

func (c *studioChats) add(r *run) {
	d := r.draft(serverFormat, record.Request, r.now)
	if c.alone {
		d.Cite(c.began.line)
		d.Set(record.TotalS, dialect.Positive(r.now.seconds-c.began.seconds))
		dialect.SetStart(d)
	}
	r.s.Add(d)
}
