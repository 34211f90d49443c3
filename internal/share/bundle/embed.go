package bundle

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
)

const (
	// BlockID is the id of the element that holds the one-file app's bundle.
	BlockID = "tokscope-bundle"

	blockStart = `<script type="text/plain" id="` + BlockID + `">`
	blockEnd   = `</script>`

	// EmptyBlock is that element with no bundle. Filled, its text is what OpenBlock takes.
	EmptyBlock = blockStart + blockEnd
)

// block returns where the bundle's text lies in a page. The end is -1 if the page stops within it.
func block(page []byte) (start, end int, ok bool) {
	i := bytes.Index(page, []byte(blockStart))
	if i < 0 {
		return 0, 0, false
	}
	start = i + len(blockStart)
	if n := bytes.Index(page[start:], []byte(blockEnd)); n >= 0 {
		return start, start + n, true
	}
	return start, -1, true
}

// Embed returns the one-file app with b in place of any bundle that it held.
// The bundle is in base 64, so no log can end the element.
func Embed(app []byte, b Bundle) ([]byte, error) {
	start, end, ok := block(app)
	if !ok || end < 0 {
		return nil, errors.New("the app file has no place for the logs")
	}
	return slices.Concat(app[:start], base64.RawURLEncoding.AppendEncode(nil, encode(b)), app[end:]), nil
}

// Extract returns the bundle in a saved one-file app, and whether page is one.
func Extract(page []byte) (Bundle, bool, error) {
	start, end, ok := block(page)
	switch {
	case !ok || !IsPage(page):
		return Bundle{}, false, nil
	case end < 0:
		return Bundle{}, true, fmt.Errorf("the saved file %w", errCut)
	case start == end:
		return Bundle{}, true, errors.New("this is the tokscope app itself, with no logs inside")
	}
	b, err := OpenBlock(string(page[start:end]))
	return b, true, err
}

// IsPage reports whether a file that begins with head is HTML, and so worth giving whole to Extract.
func IsPage(head []byte) bool {
	const doctype = "<!doctype html"
	return len(head) >= len(doctype) && bytes.EqualFold(head[:len(doctype)], []byte(doctype))
}

// OpenBlock returns the bundle in the text of the element with BlockID.
func OpenBlock(code string) (Bundle, error) {
	b, err := open(code, maxSaved)
	if err != nil {
		return b, fmt.Errorf("the saved file %w", err)
	}
	return b, nil
}
