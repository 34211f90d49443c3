package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder returns what turns a file's bytes into UTF-8: it follows a byte-order mark, and changes nothing without one.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// isReady reports whether text that begins with head can be read where it lies, with no copy.
func isReady(head []byte) bool {
	decoded, _, _ := transform.Bytes(decoder(), head) // a failure leaves them unequal
	return bytes.Equal(decoded, head) && !isNotebook(head) && !hasBareReturns(head)
}

// hasBareReturns reports whether the lines of head end in a carriage return alone, and are not one progress bar.
func hasBareReturns(head []byte) bool {
	return bytes.IndexByte(bytes.TrimRight(head, "\n\x00"), '\n') < 0 &&
		bytes.IndexByte(bytes.TrimRight(head, "\r\n\x00"), '\r') >= 0 && !bytes.Contains(head, []byte("%|"))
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
	{`{\rtf`, "rich text (RTF). Save it as plain text, or copy the log's text out of it"},
	{"\xd0\xcf\x11\xe0", "an Excel or Word file. Save the sheet as CSV, or copy the cells or the text and paste them"},
	{"7z\xbc\xaf", "a 7-Zip archive. Unpack it first, or use gzip, zstd, zip or tar"},
	{"Rar!\x1a", "a RAR archive. Unpack it first, or use gzip, zstd, zip or tar"},
}

const (
	workbook = "a workbook. Save the sheet as CSV, or copy its cells and paste them"
	document = "a word processor's document. Copy the log's text out of it"
	picture  = "a picture, not text. Copy the log's text instead of a screenshot"
	model    = "a model, not a log. Run it, and give what the engine prints"
)

// documentParts are the files by which a zip is known to be a document.
var documentParts = map[string]string{
	"xl/workbook.xml": workbook, "xl/workbook.bin": workbook, "word/document.xml": document,
	"Index/Document.iwa":    "a Numbers or Pages file. Export the sheet as CSV, or copy the cells or the text and paste them",
	"META-INF/manifest.xml": "an OpenDocument file. Save the sheet as CSV, or copy the cells or the text and paste them",
}

// isSplitScreen reports whether most lines of head have a terminal's pane border at one column, and are no table.
func isSplitScreen(head []byte) bool {
	const border, narrowestPane, fewestLines = "│", 30, 4
	if bytes.ContainsAny(head, "┼╪┿") {
		return false
	}
	atColumn, lines, most := map[int]int{}, 0, 0
	for line := range bytes.Lines(head) {
		line = bytes.TrimSpace(appendClean([]byte("."), line)) // the point keeps the indentation
		left, right, found := bytes.Cut(line, []byte(border))
		if len(line) > 1 {
			lines++
		}
		if column := utf8.RuneCount(left); found && column > narrowestPane && bytes.Count(right, []byte(border)) < 2 && len(right) > 0 {
			atColumn[column]++
			most = max(most, atColumn[column])
		}
	}
	return most >= fewestLines && 2*most > lines
}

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

var errSplitScreen = errors.New("was copied across the panes of a split terminal, so each line mixes two outputs. " +
	"Copy one pane alone: in tmux, zoom it first with the prefix key and z")

var errBinary = errors.New("is a binary file, not text. If it is text in UTF-16 with no byte-order mark, save it as UTF-8")

// refusal says why input of a size, which begins with head, is no log. It follows the input's name.
func refusal(head []byte, size int64) error {
	if what := signature(head); what != "" {
		return fmt.Errorf("is %s", what)
	}
	if int64(len(head)) == size && len(bytes.Trim(head, " \t\r\n\ufeff")) == 0 {
		return ErrEmpty
	}
	if isSplitScreen(head) {
		return errSplitScreen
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
		return errBinary
	}
	return nil
}
