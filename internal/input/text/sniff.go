package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// decoder returns what turns text that begins with head into UTF-8 with newlines,
// or nil where it can be read as it is.
func decoder(head []byte) func(io.Reader) io.Reader {
	order, wide := utf16Order(head)
	lineFeeds := bytes.Count(bytes.TrimRight(head, "\n\x00"), []byte("\n"))
	bareReturns := lineFeeds == 0 && bytes.IndexByte(bytes.TrimRight(head, "\r\n\x00"), '\r') >= 0 && !bytes.Contains(head, []byte("%|"))
	if !wide && !bareReturns || signature(head) != "" {
		return nil
	}
	return func(r io.Reader) io.Reader {
		if wide {
			r = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(r)
		}
		if bareReturns {
			r = &returnsToNewlines{r: r}
		}
		return r
	}
}

// utf16Order tells UTF-16 by its mark, or by a zero in nearly every other byte and in no others.
func utf16Order(head []byte) (unicode.Endianness, bool) {
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	many, few := len(head)*2/5, len(head)/50
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), zeros[1] > many && zeros[0] <= few:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(head, []byte("\xfe\xff")), zeros[0] > many && zeros[1] <= few:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// returnsToNewlines ends a line at each carriage return, and at each newline that follows none.
type returnsToNewlines struct {
	r           io.Reader
	afterReturn bool
}

func (t *returnsToNewlines) Read(p []byte) (int, error) {
	n, err := t.r.Read(p)
	out := p[:0]
	for _, c := range p[:n] {
		switch {
		case c == '\r':
			out = append(out, '\n')
		case c != '\n' || !t.afterReturn:
			out = append(out, c)
		}
		t.afterReturn = c == '\r'
	}
	return len(out), err
}

var signatures = []struct{ start, what string }{
	{"\x89PNG", picture}, {"\xff\xd8\xff", picture}, {"GIF87a", picture}, {"GIF89a", picture},
	{"II*\x00", picture}, {"MM\x00*", picture},
	{"%PDF-", "a PDF document. Copy the log's text out of it"},
	{"GGUF\x03", model}, {"GGUF\x02", model},
	{"\xfd7zXZ\x00", "packed with xz. Unpack it first, or use gzip, zstd, zip or tar"},
	{"BZh91AY", "packed with bzip2. Unpack it first, or use gzip, zstd, zip or tar"},
	{"7z\xbc\xaf", "a 7-Zip archive. Unpack it first, or use gzip, zstd, zip or tar"},
	{"Rar!\x1a", "a RAR archive. Unpack it first, or use gzip, zstd, zip or tar"},
}

const (
	picture = "a picture, not text. Copy the log's text instead of a screenshot"
	model   = "a model, not a log. Run it, and give what the engine prints"
)

func signature(head []byte) string {
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.start)) {
			return s.what
		}
	}
	if len(head) > 12 && (string(head[:4]) == "RIFF" && string(head[8:12]) == "WEBP" ||
		string(head[4:12]) == "ftypheic" || string(head[4:12]) == "ftypavif") {
		return picture
	}
	return ""
}

// ErrEmpty is the refusal of input that has no text in it.
var ErrEmpty = errors.New("is empty: there is no text in it")

// refusal says why input of a size, which begins with head, is no log. It follows the input's name.
func refusal(head []byte, size int64) error {
	if what := signature(head); what != "" {
		return fmt.Errorf("is %s", what)
	}
	if int64(len(head)) == size && len(bytes.Trim(head, " \t\r\n\ufeff")) == 0 {
		return ErrEmpty
	}
	// A rotated log may begin with a hole of zeros, so zeros alone prove nothing until they are all there is.
	body := bytes.Trim(head, "\x00")
	controls := 0
	for _, c := range body {
		if c < ' ' && c != esc && (c < '\a' || c > '\r') {
			controls++
		}
	}
	if controls > len(body)/20 && controls > 2 || len(body) == 0 && len(head) > 0 && int64(len(head)) == size {
		return errors.New("is a binary file, not text")
	}
	return nil
}
