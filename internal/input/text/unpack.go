package text

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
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
	// Damage says that only the start of the file could be unpacked, or that others beside it could not be, and why.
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

// Unpack returns the logs in an input. It opens gzip, bzip2, zstd, zip, tar and Jupyter notebooks, and
// rewrites UTF-16 and lines that end in a bare carriage return; other text comes back as the same blob.
// The first file's Damage names what was left out of an archive. The error is a sentence that begins with the name.
func Unpack(ctx context.Context, name string, blob Blob, opts UnpackOptions) ([]File, error) {
	u := &unpacker{ctx: ctx, opts: opts, input: &countedBlob{Blob: blob}}
	files, err := u.unpack(name)
	if err == nil && u.onlyCounting {
		u = &unpacker{ctx: ctx, opts: opts, input: &countedBlob{Blob: blob}, fits: true}
		return u.unpack(name)
	}
	return files, err
}

func (u *unpacker) unpack(name string) ([]File, error) {
	ctx, blob := u.ctx, u.input.Blob
	u.room, u.input.progress = u.limit(), u.opts.Progress
	head, err := readMore(blob, 0, nil, sniffSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	switch packed := packing(head); {
	case packed == "zip":
		err = u.zip(name, u.input, depth{archives: 1})
	case packed != "" || !isReady(head) && signature(head) == "":
		err = u.stream(name, io.NewSectionReader(u.input, 0, blob.Size()), depth{})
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
	case u.onlyCounting:
		return nil, nil
	case len(u.files) == 0:
		return nil, errors.New(strings.TrimSuffix(name+" is an archive with no text file in it. "+u.leftOut(), ". "))
	}
	u.files[0].Damage = strings.TrimSpace(u.files[0].Damage + " " + u.leftOut())
	return u.files, nil
}

func packing(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return "gzip"
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")), len(head) > 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18": // a skippable frame
		return "zstd"
	case len(head) > 10 && string(head[:3]) == "BZh" && (string(head[4:10]) == "1AY&SY" || string(head[4:10]) == "\x17rE8P\x90"):
		return "bzip2"
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return "zip"
	case len(head) > 262 && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:257], 0) >= 0:
		return "tar"
	}
	return ""
}

type unpacker struct {
	ctx   context.Context
	opts  UnpackOptions
	input *countedBlob
	room  int64
	// onlyCounting says that text is no longer kept, since the input may be past the limit. fits says that it is known not to be.
	onlyCounting, fits bool
	hasBzip2           bool
	entries            int
	files              []File
	buffer             []byte
	skipped            []string // why each file of an archive that is not among files was left out
}

func (u *unpacker) limit() int64 { return cmp.Or(u.opts.limit, MaxUnpacked) }

// mayBeEndless reports whether the input unpacks at a rate that no log does, or that would take it past the limit.
// Counting such an input is several times faster than keeping it, and needs no room.
func (u *unpacker) mayBeEndless() bool {
	const mostPacked = 100
	return !u.fits && (u.ratio() > mostPacked || u.ratio()*u.input.Size() > u.limit())
}

// isBomb is for bzip2, which would take a quarter of a minute to count up to the limit.
// It reports whether the input is on course to pass the limit, at a rate far beyond that of any log.
func (u *unpacker) isBomb() bool {
	const mostPacked = 1000
	return u.hasBzip2 && !u.fits && u.ratio() > mostPacked && u.ratio()*u.input.Size() > u.limit()
}

// ratio returns how many times its size the input has unpacked to, or 0 while it is too soon to tell.
func (u *unpacker) ratio() int64 {
	const judgedFrom = 32 // a part of the limit
	unpacked := u.limit() - u.room
	if unpacked <= u.limit()/judgedFrom {
		return 0
	}
	return unpacked / max(u.input.done, 1)
}

// skip notes that a file of an archive was left out. The reason follows its name.
func (u *unpacker) skip(name string, reason error) {
	if !errors.Is(reason, ErrEmpty) {
		u.skipped = append(u.skipped, fmt.Sprintf("%s was left out: it %v.", name, reason))
	}
}

// leftOut returns a sentence on each of the first few files that were left out, or "".
func (u *unpacker) leftOut() string {
	const mostNamed = 5
	if more := len(u.skipped) - mostNamed; more > 0 {
		return fmt.Sprintf("%s So were %d more files.", strings.Join(u.skipped[:mostNamed], " "), more)
	}
	return strings.Join(u.skipped, " ")
}

type depth struct{ archives, layers int }

var (
	errTooDeep = errors.New("has archives nested more than 2 deep, which is the limit")
	errBomb    = fmt.Errorf("is packed over 1,000 to 1, and at that rate %w", ErrTooLarge)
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
	in := bufio.NewReaderSize(r, sniffSize)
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
	d.layers++
	if d.archives > maxNesting || d.layers > maxLayers {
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
	case "bzip2":
		u.hasBzip2 = true
		return u.stream(strings.TrimSuffix(name, ".bz2"), bzip2.NewReader(in), d)
	case "tar":
		return u.tar(name, in, d)
	case "zip":
		f, err := u.spool(name, in, true)
		if err != nil {
			return err
		}
		return u.zip(name, f.Blob, d)
	}
	return u.text(name, in, head)
}

func (u *unpacker) text(name string, r io.Reader, head []byte) error {
	decoded, _, _ := transform.Bytes(decoder(), head) // the same failure ends the stream
	if !bytes.Equal(decoded, head) {
		head, r = decoded, transform.NewReader(r, decoder())
	}
	if err := refusal(head, MaxUnpacked); err != nil {
		return err
	}
	switch {
	case isNotebook(head):
		outputs, err := notebookOutputs(r)
		if err != nil {
			return err
		}
		r = bytes.NewReader(outputs)
	case hasBareReturns(head):
		r = &returnsToNewlines{r: r}
	}
	f, err := u.spool(name, r, false)
	if err != nil || u.onlyCounting {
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
