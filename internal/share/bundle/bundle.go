// Package bundle packs logs and a view into a bundle, which lies under a link and the one-file app.
// A bundle holds text, not results, so an old share gains from
// later fixes. docs/development.md describes the format.
package bundle

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/json"
	"errors"
	"io"

	"tokscope/internal/model/view"
)

const (
	version   = 1
	maxHeader = 8 << 20
)

// A Bundle is the work in hand.
type Bundle struct {
	Sources []Source
	View    view.View
}

// A Source is one log, with the user's corrections to how it is read.
type Source struct {
	Name    string
	Text    []byte
	Reading view.Reading
	Damage  string // why Text is only the start of its file
}

type header struct {
	Sources []sourceHeader `json:"sources"`
	View    view.View      `json:"view"`
}

type sourceHeader struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	view.Reading
	Damage string `json:"damage,omitempty"`
}

// The faults of a bundle. Each follows the words "The link" or "The saved file".
var (
	errCut      = errors.New("is cut short. Chats and mail often cut long text; ask for it again, or for a saved file")
	errDamaged  = errors.New("is damaged, so none of it can be trusted. Ask for it again")
	errNewer    = errors.New("was made by a newer version of tokscope. Reload the page to update it, then try again")
	errTooLarge = errors.New("unpacks to more than its limit")
)

// encode returns the version in one byte, then a zlib stream of a line of JSON and the sources' texts.
func encode(b Bundle) []byte {
	h := header{View: b.View}
	for _, s := range b.Sources {
		h.Sources = append(h.Sources, sourceHeader{s.Name, int64(len(s.Text)), s.Reading, s.Damage})
	}
	out := bytes.NewBuffer([]byte{version})
	// Nothing here can fail: the level is valid, the header is plain data, and memory takes every write.
	z, _ := zlib.NewWriterLevel(out, level(b))
	_ = json.NewEncoder(z).Encode(h)
	for _, s := range b.Sources {
		_, _ = z.Write(s.Text)
	}
	_ = z.Close()
	return out.Bytes()
}

// level spends time on compression only where the result might fit in a link.
func level(b Bundle) int {
	if b.size() > 4<<20 {
		return zlib.BestSpeed
	}
	return zlib.BestCompression
}

func (b Bundle) size() (n int64) {
	for _, s := range b.Sources {
		n += int64(len(s.Text))
	}
	return n
}

const maxSaved = 1 << 30

func decode(data []byte, limit int64) (Bundle, error) {
	switch {
	case len(data) == 0:
		return Bundle{}, errCut
	case data[0] > version:
		return Bundle{}, errNewer
	case data[0] != version:
		return Bundle{}, errDamaged
	}
	z, err := zlib.NewReader(bytes.NewReader(data[1:]))
	if err != nil {
		return Bundle{}, fault(err)
	}
	in := bufio.NewReader(z)
	h, err := readHeader(in)
	if err != nil {
		return Bundle{}, err
	}
	for _, s := range h.Sources {
		if s.Size < 0 {
			return Bundle{}, errDamaged
		}
		limit -= s.Size
		if limit < 0 {
			return Bundle{}, errTooLarge
		}
	}
	b := Bundle{View: h.View}
	for _, s := range h.Sources {
		// The text grows as it arrives, since the size is only a claim.
		text, err := io.ReadAll(io.LimitReader(in, s.Size))
		if err != nil || int64(len(text)) != s.Size {
			return Bundle{}, fault(err)
		}
		b.Sources = append(b.Sources, Source{s.Name, text, s.Reading, s.Damage})
	}
	if _, err := in.ReadByte(); !errors.Is(err, io.EOF) { // reaching the end checks the checksum
		return Bundle{}, fault(err)
	}
	return b, nil
}

func readHeader(in *bufio.Reader) (h header, err error) {
	var line []byte
	for more := true; more; {
		part, err := in.ReadSlice('\n')
		more = errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more {
			return h, fault(err)
		}
		line = append(line, part...)
		if len(line) > maxHeader {
			return h, errTooLarge
		}
	}
	if json.Unmarshal(line, &h) != nil {
		return h, errDamaged
	}
	return h, nil
}

func fault(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return errDamaged
}
