package text

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(io.WriteString(w, s))
	check(w.Close())
	return b.String()
}

func zstded(s string) string { return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(s), nil)) }

func zipOf(namesAndTexts ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(namesAndTexts); i += 2 {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: namesAndTexts[i]})), namesAndTexts[i+1]))
	}
	check(w.Close())
	return b.String()
}

func tarOf(namesAndTexts ...string) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for i := 0; i < len(namesAndTexts); i += 2 {
		check(w.WriteHeader(&tar.Header{Name: namesAndTexts[i], Size: int64(len(namesAndTexts[i+1]))}))
		must(io.WriteString(w, namesAndTexts[i+1]))
	}
	check(w.Close())
	return b.String()
}

func utf16(s string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	return must(unicode.UTF16(order, bom).NewEncoder().String(s))
}

func unpacked(input string) string {
	files, err := Unpack(context.Background(), "in", strings.NewReader(input), UnpackOptions{limit: 1 << 20})
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, f := range files {
		parts = append(parts, f.Name+"="+string(must(io.ReadAll(io.NewSectionReader(f.Blob, 0, f.Blob.Size()))))+f.Damage)
	}
	return strings.Join(parts, " ")
}

const shotLeftOut = "shot.png was left out: it is " + picture + "."

func TestUnpack(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00"
	endless := strings.Repeat("a", 2<<20)
	var many []string
	for i := range maxFiles + 1 {
		many = append(many, fmt.Sprint(i), "")
	}
	cut := gzipped("kept\n")
	for name, c := range map[string]struct{ in, want string }{
		"plain":              {"a\r\nb", "in=a\r\nb"},
		"bare returns":       {"a\rb\r", "in=a\nb\n"},
		"PowerShell":         {utf16("µs\r\nb", unicode.LittleEndian, unicode.UseBOM), "in=µs\r\nb"},
		"UTF-16, no mark":    {utf16("one\rtwo", unicode.BigEndian, unicode.IgnoreBOM), "in " + errBinary.Error()},
		"UTF-16, big-endian": {utf16("one\rtwo", unicode.BigEndian, unicode.UseBOM), "in=one\ntwo"},
		"gzip":               {gzipped("a") + gzipped("b"), "in=ab"},
		"zstd of UTF-16":     {zstded(utf16("a", unicode.LittleEndian, unicode.UseBOM)), "in=a"},
		"zip":                {zipOf("a.log", "a", "shot.png", png, "__MACOSX/._a.log", "x", "../b.gz", gzipped("b")), "in/a.log=a" + shotLeftOut + " in/b=b"},
		"tar.gz":             {gzipped(tarOf("d/a", "a", "empty", "", "b.zip", zipOf("c", "c"))), "in/d/a=a in/b.zip/c=c"},
		"cut gzip":           {cut[:len(cut)-4], "in=kept\nThe packed file is cut off or damaged (unexpected EOF); the text before that is kept."},
		"empty":              {" \n\n", "in is empty: there is no text in it"},
		"picture":            {png, "in is a picture, not text. Copy the log's text instead of a screenshot"},
		"packed picture":     {gzipped(png), "in is a picture, not text. Copy the log's text instead of a screenshot"},
		"binary":             {"\x7fELF\x02\x01\x01\x00\x00\x03\x04x", "in " + errBinary.Error()},
		"no text":            {zipOf("shot.png", png), "in is an archive with no text file in it. " + shotLeftOut},
		"bzip2":              {"BZh91AY&SY\x63\x3e\xd6\xe2\x00\x00\x00\xc1\x00\x00\x10\x20\x00\x20\x00\x21\x00\x82\xb1\x77\x24\x53\x85\x09\x06\x33\xed\x6e\x20", "in=a\n"},
		"skippable frame":    {"\x50\x2a\x4d\x18\x01\x00\x00\x00x" + zstded("a"), "in=a"},
		"xz member":          {tarOf("a", "a", "b.xz", "\xfd7zXZ\x00"), "in/a=ab.xz was left out: it is packed with xz. Unpack it first, or use gzip, zstd, zip or tar."},
		"workbook":           {zipOf("[Content_Types].xml", "<Types/>", "xl/workbook.xml", "<workbook/>"), "in is " + workbook},
		"RTF":                {`{\rtf1\ansi a}`, "in is rich text (RTF). Save it as plain text, or copy the log's text out of it"},
		"split panes":        {strings.Repeat("eval rate: 31.50 tokens/s           │ 61C  220W / 350W\n", 5), "in " + errSplitScreen.Error()},
		"notebook": {`{"cells":[{"cell_type":"markdown","source":["## Q4\n","prose"]},{"cell_type":"code","source":"print(key)",` +
			`"outputs":[{"text":["a\n","b"]},{"text":"c\n"},{"data":{"text/plain":["d"]}},{"traceback":["e","f"]}]}]}`, "in=## Q4\n\na\nbc\nd\ne\nf\n\n"},
		"notebook not run": {`{"cells":[{"cell_type":"code","outputs":[]}]}`, "in is a Jupyter notebook whose cells have no output. Run them, and save it again"},
		"bad zip":          {"PK\x03\x04junk", "in is a damaged zip file (zip: not a valid zip file)"},
		"endless gzip":     {gzipped(endless), "in " + ErrTooLarge.Error()},
		"endless picture":  {gzipped(tarOf("a", png+endless)), "in " + ErrTooLarge.Error()},
		"endless zip":      {zipOf("a", gzipped(endless[:600<<10]), "b", gzipped(endless[:600<<10])), "in " + ErrTooLarge.Error()},
		"nearly endless":   {gzipped(endless[:600<<10]), "in=" + endless[:600<<10]},
		"too deep":         {zipOf("a", zipOf("b", zipOf("c", "c"))), "in " + errTooDeep.Error()},
		"too many":         {zipOf(many...), "in " + errTooMany.Error()},
	} {
		if got := unpacked(c.in); got != c.want {
			t.Errorf("%s: got %.200q, want %q", name, got, c.want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	for _, seed := range []string{gzipped(tarOf("a", "a")), zipOf("a", "a"), zstded("a"), "\xff\xfea\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if got := unpacked(input); !strings.HasPrefix(got, "in") {
			t.Errorf("%.100q does not name the input", got)
		}
	})
}

func TestABzip2BombIsRefusedByItsRate(t *testing.T) {
	const stream = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xfe\x2d\x3f\xc4\x01\x86\x9f\xc0\x80\x00\x10\x00\x20\x20\x00\x30\x80\x29\x18\x12\x50\x58\x12\x50\x5c\x5d\xc9\x14\xe1\x42\x43\xf8\xb4\xff\x10" // 200,000 bytes of "y\n"
	unpack := func(copies int) error {
		_, err := Unpack(context.Background(), "in", strings.NewReader(strings.Repeat(stream, copies)), UnpackOptions{limit: 64 << 20})
		return err
	}
	if err := unpack(1000); !errors.Is(err, errBomb) {
		t.Errorf("200 MB gave %v", err)
	}
	if err := unpack(60); err != nil {
		t.Errorf("12 MB gave %v", err)
	}
}
