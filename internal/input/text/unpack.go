package text

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/transform"
)

const (
	// MaxUnpacked is the limit on the text that one input may unpack to.
	MaxUnpacked = 2 << 30

	maxFiles   = 10_000
	maxNesting = 2 // archives within archives
	maxLayers  = 6 // of packing of any kind
	sniffSize  = 8 << 10
)

// ErrTooLarge is the refusal of input past MaxUnpacked.
var ErrTooLarge = errors.New("unpacks to more than 2 GiB of text, which is the limit")

// A File is a log that is ready to be a Source.
type File struct {
	Name string
	Blob Blob
	// Damage says that only the start of the file could be unpacked, and why.
	Damage string
}

// A Spool collects unpacked text outside the program's memory.
type Spool interface {
	io.Writer
	// Blob returns what has been written so far.
	Blob() (Blob, error)
}

// UnpackOptions adjust Unpack.
type UnpackOptions struct {
	// Spool returns a new spool. If it is nil, unpacked text is kept in memory.
	Spool func() (Spool, error)
	// Progress is told how many of the input's bytes are done.
	Progress func(done int64)

	limit int64
}

// Unpack returns the logs in an input. It opens gzip, zstd, zip and tar, and rewrites UTF-16 and
// lines that end in a bare carriage return; other text comes back as the same blob. In an archive,
// files that are not text are passed over. The error is a sentence that begins with the name.
func Unpack(ctx context.Context, name string, blob Blob, opts UnpackOptions) ([]File, error) {
	u := &unpacker{ctx: ctx, opts: opts, room: cmp.Or(opts.limit, MaxUnpacked)}
	head, err := readMore(blob, 0, nil, sniffSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	counted := Counted(blob, opts.Progress)
	switch packed := packing(head); {
	case packed == "zip":
		err = u.zip(name, counted, depth{archives: 1})
	case packed != "" || !isReady(head) && signature(head) == "":
		err = u.stream(name, io.NewSectionReader(counted, 0, blob.Size()), depth{})
	default:
		if err := refusal(head, blob.Size()); err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
		return []File{{Name: name, Blob: blob}}, nil
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%s %w", name, err)
	case len(u.files) == 0:
		return nil, fmt.Errorf("%s is an archive with no text file in it", name)
	}
	return u.files, nil
}

func packing(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return "gzip"
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return "zstd"
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return "zip"
	case len(head) > 262 && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:257], 0) >= 0:
		return "tar"
	}
	return ""
}

type unpacker struct {
	ctx     context.Context
	opts    UnpackOptions
	room    int64
	entries int
	files   []File
	buffer  []byte
}

type depth struct{ archives, layers int }

var (
	errTooDeep = errors.New("has archives nested more than 2 deep, which is the limit")
	errTooMany = errors.New("holds more than 10,000 files, which is the limit")
)

// pastLimit reports whether err refuses the whole input, and not just one file in it.
func pastLimit(err error) bool {
	return errors.Is(err, ErrTooLarge) || errors.Is(err, errTooDeep) || errors.Is(err, errTooMany) || errors.Is(err, errSpool)
}

func damaged(kind string, err error) error {
	if pastLimit(err) {
		return err
	}
	return fmt.Errorf("is a damaged %s file (%w)", kind, err)
}

func (u *unpacker) stream(name string, r io.Reader, d depth) error {
	in := bufio.NewReaderSize(r, 64<<10)
	head, err := in.Peek(sniffSize)
	if len(head) == 0 && !errors.Is(err, io.EOF) {
		return damaged("packed", err)
	}
	if err != nil && !errors.Is(err, io.EOF) { // Peek has taken the error out of the stream
		in = bufio.NewReader(io.MultiReader(bytes.NewReader(head), failing{err}))
	}
	kind := packing(head)
	if kind == "zip" || kind == "tar" {
		d.archives++
	}
	if d.layers++; d.archives > maxNesting || d.layers > maxLayers {
		return errTooDeep
	}
	switch kind {
	case "gzip":
		z, err := gzip.NewReader(in)
		if err != nil {
			return damaged(kind, err)
		}
		return u.stream(strings.TrimSuffix(name, ".gz"), z, d)
	case "zstd":
		z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return damaged(kind, err)
		}
		defer z.Close()
		return u.stream(strings.TrimSuffix(name, ".zst"), z, d)
	case "tar":
		return u.tar(name, in, d)
	case "zip":
		f, err := u.spool(name, in)
		if err != nil {
			return err
		}
		return u.zip(name, f.Blob, d)
	}
	return u.text(name, in, head)
}

func (u *unpacker) text(name string, r io.Reader, head []byte) error {
	head, _, _ = transform.Bytes(Decoder(), head) // the same failure ends the stream
	if err := refusal(head, MaxUnpacked); err != nil {
		return err
	}
	r = transform.NewReader(r, Decoder())
	if hasBareReturns(head) {
		r = &returnsToNewlines{r: r}
	}
	f, err := u.spool(name, r)
	if err != nil {
		return err
	}
	if head, err = readMore(f.Blob, 0, nil, sniffSize); err != nil {
		return err
	}
	if err := refusal(head, f.Blob.Size()); err != nil {
		return err
	}
	u.files = append(u.files, f)
	return nil
}

func (u *unpacker) tar(name string, r io.Reader, d depth) error {
	archive := tar.NewReader(r)
	for before := len(u.files); ; {
		h, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && len(u.files) > before && !pastLimit(err):
			last := &u.files[len(u.files)-1]
			last.Damage = cmp.Or(last.Damage, fmt.Sprintf("The archive is damaged after this file (%v).", err))
			return nil
		case err != nil:
			return damaged("tar", err)
		}
		if h.Size > u.room {
			return ErrTooLarge
		}
		room := u.room
		if err := u.entry(name, h.Name, h.Typeflag == tar.TypeReg, archive, d); err != nil {
			return err
		}
		u.room = min(u.room, room-h.Size) // an entry that is passed over must be unpacked all the same
	}
}

func (u *unpacker) zip(name string, blob Blob, d depth) error {
	archive, err := zip.NewReader(blob, blob.Size())
	if err != nil {
		return damaged("zip", err)
	}
	if len(archive.File) > maxFiles {
		return errTooMany
	}
	for _, f := range archive.File {
		r, err := f.Open()
		if err != nil {
			continue // encrypted, or packed by a method that we lack
		}
		if err := errors.Join(u.entry(name, f.Name, f.Mode().IsRegular(), r, d), r.Close()); pastLimit(err) {
			return err
		}
	}
	return nil
}

// entry unpacks one file of an archive. It fails only where the whole input must be refused.
func (u *unpacker) entry(archive, name string, regular bool, r io.Reader, d depth) error {
	if u.entries++; u.entries > maxFiles {
		return errTooMany
	}
	if !regular || strings.HasPrefix(path.Base(name), "._") {
		return nil
	}
	if err := u.stream(archive+path.Clean("/"+name), r, d); pastLimit(err) {
		return err
	}
	return u.ctx.Err()
}
