//go:build js

package main

import (
	"fmt"
	"io"

	"tokscope/app/browser"
	"tokscope/app/wire"
	"tokscope/internal/engine"
	"tokscope/internal/model/doc"
	"tokscope/internal/share/bundle"
)

// output is a reply and the blobs that go with it.
type output struct {
	wire.Reply
	blobs []browser.Blob
}

func pointerTo[T any](v T, err error) (*T, error) { return &v, err }

func (w *worker) do(j *job, out *output) (err error) {
	e, ctx := w.engine, j.ctx
	var blob *blobReader
	if j.blob.Value.Truthy() {
		blob = newBlobReader(j.blob)
	}
	progress := func(done int64) { w.progress(done, blob.size) }
	switch j.Op {
	case wire.Ping:
	case wire.Open:
		err = w.open(j, out)
	case wire.OpenLink:
		err = openCode(j, out, bundle.OpenLink)
	case wire.OpenBlock:
		err = openCode(j, out, bundle.OpenBlock)
	case wire.Preview:
		var first engine.Glimpse
		first, err = engine.Preview(ctx, j.Name, blob, j.Reading)
		out.Overview, out.NeedsPatterns = &first.Document, first.NeedsPatterns
	case wire.ReadPart:
		sendPart(j.ports[0], func(to io.Writer) error {
			return engine.ReadPart(ctx, to, j.Name, blob, j.Reading, j.From, j.Count, progress)
		})
	case wire.FindPatterns:
		err = out.attach(engine.FindPatterns(ctx, blob, progress))
	case wire.GivePatterns:
		var packed []byte
		if packed, err = readAll(blob); err == nil {
			err = e.GivePatterns(j.Name, packed)
		}
	case wire.Add:
		parts, closePorts := partsFrom(ctx, j.ports)
		defer closePorts()
		out.Source, err = pointerTo(e.AddInParts(ctx, j.Name, blob, j.Reading, parts, progress))
		out.Held = held(e)
	case wire.Grow:
		out.Source, err = pointerTo(e.Grow(ctx, j.Name, engine.Growth{Blob: blob, Reading: j.Reading, Silent: j.Silent, Ended: j.Ended}, progress))
		out.Held, out.Activity = held(e), new(e.Activity(j.Name))
	case wire.AddBatch:
		err = w.addBatch(j, out)
	case wire.Remove:
		e.Remove(j.Name)
		out.Held = held(e)
	case wire.Disclosure, wire.Link, wire.Exhibit, wire.Report, wire.AppFile, wire.AllRecords:
		err = w.share(j, out)
	default:
		err = ask(e, j, out)
	}
	return err
}

func held(e *engine.Engine) *wire.Held {
	h := &wire.Held{Names: e.Names()}
	if offset, ok := e.SensorOffset(); ok {
		h.SensorOffset = &offset
	}
	return h
}

// ask answers a question about a view.
func ask(e *engine.Engine, j *job, out *output) (err error) {
	ctx, v := j.ctx, j.View
	switch j.Op {
	case wire.Overview:
		out.Overview, err = pointerTo(e.Overview(ctx, v))
	case wire.Compare:
		out.Compare, err = pointerTo(e.Compare(ctx, v))
	case wire.Explore:
		out.Explore, err = pointerTo(e.Explore(ctx, v))
	case wire.Fields:
		out.Fields, err = e.Fields(ctx, v)
	case wire.Patterns:
		out.Patterns, err = pointerTo(e.Patterns(ctx, v))
	case wire.Records:
		out.Records, err = pointerTo(e.Records(ctx, v, j.From, j.Count))
	case wire.WholeLine:
		out.WholeLine, err = pointerTo(e.WholeLine(doc.Ref{Source: v.Log.Source, Line: v.Log.Line}))
	case wire.Log:
		out.Log, err = pointerTo(e.Log(ctx, v, j.From, j.Count))
	default:
		err = fmt.Errorf("the engine cannot %q", j.Op)
	}
	return err
}

func (o *output) attach(data []byte, err error) error {
	o.blobs = append(o.blobs, browser.NewBlob(data))
	return err
}
