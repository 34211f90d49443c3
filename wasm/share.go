//go:build js

package main

import (
	"tokscope/app/browser"
	"tokscope/app/wire"
	"tokscope/internal/share/bundle"
)

// share answers a request for one of the forms in which a view leaves the page.
func (w *worker) share(j *job, out *output) (err error) {
	e, ctx := w.engine, j.ctx
	switch j.Op {
	case wire.Disclosure:
		out.Disclosure, err = pointerTo(e.Disclosure(ctx, j.View, j.Redaction))
	case wire.Link:
		out.Link, err = pointerTo(w.link(j))
	case wire.Exhibit:
		out.Exhibit, err = pointerTo(e.Exhibit(ctx, j.View, j.Name, j.Redaction))
	case wire.Report:
		err = out.attach(e.Report(ctx, j.View, j.Format, j.Redaction))
	case wire.AppFile:
		err = out.attach(w.appFile(j))
	default:
		err = w.allRecords(j, out)
	}
	return err
}

func (w *worker) allRecords(j *job, out *output) error {
	shown, err := w.engine.Redacted(j.ctx, j.View, j.Redaction)
	if err != nil {
		return err
	}
	s := newSpool()
	err = shown.Engine.WriteRecords(j.ctx, s, shown.View, j.Format)
	out.blobs = []browser.Blob{s.joined()}
	return err
}

func (w *worker) link(j *job) (wire.SharedLink, error) {
	work, err := w.engine.Bundle(j.ctx, j.View, j.Redaction, j.Damage)
	if err != nil {
		return wire.SharedLink{}, err
	}
	var link wire.SharedLink
	if link.Fragment, err = bundle.Link(work); err != nil {
		link.Refusal = err.Error()
	}
	return link, nil
}

func (w *worker) appFile(j *job) ([]byte, error) {
	work, err := w.engine.Bundle(j.ctx, j.View, j.Redaction, j.Damage)
	if err != nil {
		return nil, err
	}
	page, err := readAll(newBlobReader(j.blob))
	if err != nil {
		return nil, err
	}
	return bundle.Embed(page, work)
}
