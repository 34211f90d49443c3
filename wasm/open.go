//go:build js

package main

import (
	"errors"
	"fmt"
	"strings"

	"tokscope/app/browser"
	"tokscope/app/wire"
	"tokscope/internal/input/text"
	"tokscope/internal/share/bundle"
)

// maxAppFile is the largest page that is searched for a bundle, for which it must be in memory.
const maxAppFile = 512 << 20

// open finds the logs in whatever the user gave: a saved app, a pasted link, an archive or text.
func (w *worker) open(j *job, out *output) error {
	blob := newBlobReader(j.blob)
	work, ok, err := bundleIn(blob)
	if err != nil {
		return fmt.Errorf("%s: %w", j.Name, err)
	}
	if ok {
		out.unbundle(work)
		return nil
	}
	files, err := text.Unpack(j.ctx, j.Name, blob, text.UnpackOptions{
		Spool:    textSpool,
		Progress: func(done int64) { w.progress(done, blob.size) },
	})
	if errors.Is(err, text.ErrTooLarge) {
		return fmt.Errorf("%w. Unpack it yourself, and give the text to the tokscope command", err)
	}
	for _, f := range files {
		out.Files = append(out.Files, wire.File{Name: f.Name, Damage: f.Damage})
		out.blobs = append(out.blobs, f.Blob.(*blobReader).blob) // ours, or one of our spools'
	}
	return err
}

// bundleIn returns the bundle in a saved app or a link, where blob is one.
func bundleIn(blob *blobReader) (bundle.Bundle, bool, error) {
	head := make([]byte, min(blob.size, 2*bundle.MaxLink))
	if _, err := blob.ReadAt(head, 0); err != nil {
		return bundle.Bundle{}, false, err
	}
	if bundle.IsPage(head) && blob.size <= maxAppFile {
		page, err := readAll(blob)
		if err != nil {
			return bundle.Bundle{}, false, err
		}
		return bundle.Extract(page)
	}
	word := strings.TrimSpace(string(head))
	if _, fragment, _ := strings.Cut(word, "#"); bundle.IsLink(fragment) && !strings.ContainsAny(word, " \n") {
		work, err := bundle.OpenLink(fragment)
		return work, true, err
	}
	return bundle.Bundle{}, false, nil
}

func openCode(j *job, out *output, decode func(string) (bundle.Bundle, error)) error {
	code, err := readAll(newBlobReader(j.blob))
	if err != nil {
		return err
	}
	work, err := decode(string(code))
	out.unbundle(work)
	return err
}

func (o *output) unbundle(b bundle.Bundle) {
	o.View = &b.View
	for _, s := range b.Sources {
		o.Files = append(o.Files, wire.File{Name: s.Name, Reading: s.Reading, Damage: s.Damage})
		o.blobs = append(o.blobs, browser.NewBlob(s.Text))
	}
}
