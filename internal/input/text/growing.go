package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/transform"
)

// A Growing gives the text of a file that is still being written. Each call is given all its bytes so far.
type Growing struct {
	newSpool func() (Spool, error)
	size     int64 // of the bytes that were last given

	// These are set where the bytes are not the text itself.
	decoded Spool
	decoder *transform.Writer
}

// NewGrowing starts a file. If spool is nil, text that must be decoded is kept in memory.
func NewGrowing(spool func() (Spool, error)) *Growing { return &Growing{newSpool: spool} }

// longestMark is the length of the longest byte-order mark.
const longestMark = 3

// All returns all the text so far.
func (g *Growing) All(file Blob) (Blob, error) {
	switch {
	case file.Size() < g.size:
		return nil, errors.New("the file became shorter while it was open")
	case file.Size() < longestMark:
		return file, nil
	case g.size == 0:
		if err := g.begin(file); err != nil {
			return nil, err
		}
	}
	fresh := io.NewSectionReader(file, g.size, file.Size()-g.size)
	g.size = file.Size()
	if g.decoder == nil {
		return file, nil
	}
	if _, err := io.Copy(g.decoder, fresh); err != nil {
		return nil, err
	}
	return g.decoded.Blob()
}

// begin refuses a file that is no text, and sets up the decoding of one that needs it.
func (g *Growing) begin(file Blob) error {
	head, err := readMore(file, 0, nil, sniffSize)
	if err != nil {
		return err
	}
	if packing(head) != "" {
		return errors.New("it is packed, and only plain text can be followed")
	}
	decoded, _, _ := transform.Bytes(decoder(), head) // a failure leaves them unequal
	if err := refusal(decoded, MaxUnpacked); err != nil {
		return fmt.Errorf("it %w", err)
	}
	if bytes.Equal(decoded, head) {
		return nil
	}
	if g.decoded, err = NewSpool(g.newSpool); err != nil {
		return err
	}
	g.decoder = transform.NewWriter(g.decoded, decoder())
	return nil
}

// WholeLines returns the text so far, without a last line that is only half written.
func (g *Growing) WholeLines(file Blob) (Blob, error) {
	text, err := g.All(file)
	if err != nil {
		return nil, err
	}
	var window []byte
	for end := text.Size(); end > 0; end -= int64(len(window)) {
		if text.Size()-end > MaxLine {
			return text, nil // a line so long is read in pieces
		}
		start := max(end-sniffSize, 0)
		if window, err = readMore(text, start, window[:0], int(end-start)); err != nil {
			return nil, err
		}
		if i := bytes.LastIndexByte(window, '\n'); i >= 0 {
			return io.NewSectionReader(text, 0, start+int64(i)+1), nil
		}
	}
	return io.NewSectionReader(text, 0, 0), nil
}
