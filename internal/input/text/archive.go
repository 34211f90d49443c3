package text

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"
)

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
		if what, found := documentParts[f.Name]; found {
			return errors.New("is " + what)
		}
	}
	archive.RegisterDecompressor(zipBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	for _, f := range archive.File {
		r, err := openMember(f)
		if err != nil {
			u.skip(f.Name, err)
			continue
		}
		if err := errors.Join(u.entry(name, f.Name, f.Mode().IsRegular(), r, d), r.Close()); pastLimit(err) {
			return err
		}
	}
	return nil
}

const (
	zipBzip2     = 12 // a method
	zipEncrypted = 1  // a flag
)

func openMember(f *zip.File) (io.ReadCloser, error) {
	if f.Flags&zipEncrypted != 0 {
		return nil, errors.New("is encrypted. Unpack it with its password first")
	}
	r, err := f.Open()
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		return nil, errors.New("is packed by a method that cannot be read here, such as LZMA. Unpack it first")
	case err != nil:
		return nil, damaged("zip", err)
	}
	return r, nil
}

// entry unpacks one file of an archive. It fails only where the whole input must be refused.
func (u *unpacker) entry(archive, name string, regular bool, r io.Reader, d depth) error {
	u.entries++
	if u.entries > maxFiles {
		return errTooMany
	}
	if !regular || strings.HasPrefix(path.Base(name), "._") {
		return nil
	}
	if err := u.stream(archive+path.Clean("/"+name), r, d); pastLimit(err) {
		return err
	} else if err != nil && path.Base(name) != ".DS_Store" {
		u.skip(name, err)
	}
	return u.ctx.Err()
}
