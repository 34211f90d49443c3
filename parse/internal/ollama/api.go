package ollama

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const maxStreams = 64

var replyFigures = map[string]record.Field{
	"total_duration":           record.TotalS,
	"load_duration":            record.LoadS,
	"prompt_eval_count":        record.PromptTokens,
	"prompt_eval_cached_count": record.CachedTokens,
	"prompt_eval_duration":     record.PrefillS,
	"eval_count":               record.OutputTokens,
	"eval_duration":            record.DecodeS,
}

var (
	replyFacts = []string{"model", "created_at", "done", "done_reason"}
	replyTexts = []string{"response", "thinking", "message", "context", "embeddings", "prompt", "logprobs", "image"}
)

// A stream is a reply whose last object has not come yet.
type stream struct {
	model, lastAt string
	line, chunks  int
}

// Object reads a reply of the API, or one chunk of a streamed reply.
func (c *client) Object(o *format.JSON) bool {
	done := o.Get("done")
	switch {
	case done == nil:
		if !c.streamFailed(o) && !c.isBareReply(o) {
			return false
		}
	case (o.Get("created_at") == nil || o.Get("model") == nil) && o.Get("total_duration") == nil:
		return false
	case done.Text() == "false":
		c.chunk(o)
		return true
	}
	c.reply(o)
	return true
}

// isBareReply reports whether o is an embedding's reply, or figures that someone picked out of a
// reply. With further keys it is a row of their own harness.
func (c *client) isBareReply(o *format.JSON) bool {
	if o.Get("eval_duration") == nil && (o.Get("embeddings") == nil || o.Get("total_duration") == nil) {
		return false
	}
	return !slices.ContainsFunc(o.Items, func(item format.JSON) bool {
		_, isFigure := replyFigures[item.Key]
		return !isFigure && !slices.Contains(replyFacts, item.Key) && !slices.Contains(replyTexts, item.Key)
	})
}

func (c *client) streamFailed(o *format.JSON) bool {
	return len(c.streams) > 0 && len(o.Items) == 1 && o.Items[0].Key == "error"
}

func (c *client) streamOf(model string) int {
	return slices.IndexFunc(c.streams, func(s stream) bool { return s.model == model })
}

func (c *client) chunk(o *format.JSON) {
	model := o.Get("model").Text()
	i := c.streamOf(model)
	if i < 0 {
		if len(c.streams) == maxStreams {
			c.abandonStreams()
		}
		i, c.streams = len(c.streams), append(c.streams, stream{model: model})
	}
	s := &c.streams[i]
	s.line, s.lastAt = o.Line, o.Get("created_at").Text()
	s.chunks++
	if s.chunks == 1 && dialect.Stamp(s.lastAt).Seconds > 0 {
		c.sink.Elapsed(dialect.Stamp(s.lastAt))
	}
}

func (c *client) reply(o *format.JSON) {
	model := o.Get("model").Text()
	if c.streamFailed(o) {
		model = c.streams[len(c.streams)-1].model
	}
	if i := c.streamOf(model); i >= 0 {
		c.streams = slices.Delete(c.streams, i, i+1)
	}
	d := c.request(model, o.Line)
	d.Stamp(dialect.Stamp(o.Get("created_at").Text()))
	for i := range o.Items {
		item := &o.Items[i]
		if !slices.Contains(replyTexts, item.Key) {
			d.Put(item.Key, item.Value)
		}
		if f, ok := replyFigures[item.Key]; ok && f.Unit() == record.Seconds {
			dialect.SetNumber(d, f, item, scan.Nanoseconds)
		} else if ok {
			dialect.SetNumber(d, f, item, nil)
		}
	}
	if reason := o.Get("done_reason").Text(); reason == "load" || reason == "unload" {
		d.Kind = record.Event
		d.SetText(record.Level, record.Info)
		d.SetText(record.Message, "The request asked only to "+reason+" the model.")
	} else if o.Get("error") != nil {
		d.Status = record.Failed
	}
	c.add(d)
}

// abandonStreams adds the replies that never ended. A chunk need not be one token, so they have no count.
func (c *client) abandonStreams() {
	for _, s := range c.streams {
		d := c.request(s.model, s.line)
		d.Status = record.Unfinished
		d.Stamp(dialect.Stamp(s.lastAt))
		d.Put("chunks", record.Num(float64(s.chunks)))
		c.sink.Add(d)
	}
	c.streams = c.streams[:0]
}
