package ollama

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

const (
	maxReplyDepth = 4   // of a reply within someone's own document
	maxFieldText  = 200 // a longer text is conversation, not a setting
)

// within reads the whole replies that someone's own document holds, and reports whether there were any.
// around is the objects that enclose o, whose values its replies inherit.
func (c *client) within(o *format.JSON, around []*format.JSON) bool {
	found := false
	for i := range o.Items {
		item := &o.Items[i]
		switch {
		case len(item.Items) == 0, item.Shape == format.Array && item.Items[0].Shape == format.Scalar:
		case item.Get("done") != nil && item.Get("eval_duration") != nil && item.Get("model") != nil:
			c.reply(item, append(around, o))
			found = true
		case len(around) < maxReplyDepth-1 && c.within(item, append(around, o)):
			found = true
		}
	}
	return found
}

// inherit gives a reply the values of the objects around it, and of their other parts.
func inherit(d *record.Draft, reply *format.JSON, around []*format.JSON) {
	put := func(name string, v record.Value) {
		if len(v.String()) <= maxFieldText {
			d.Put(name, v)
		}
	}
	for _, outer := range around {
		if outer.Shape != format.Object {
			continue
		}
		for i := range outer.Items {
			item := &outer.Items[i]
			if item != reply && !slices.Contains(around, item) && item.Get("eval_duration") == nil {
				put(item.Key, item.Value)
				item.EachScalar(item.Key+".", put)
			}
		}
	}
}
