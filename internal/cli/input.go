package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"tokscope/internal/api"
	"tokscope/internal/input/text"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/share/bundle"
)

const stdinName = "stdin"

// load reads every input that it can. It fails if none can be read; otherwise unread says how many could not.
func (c *call) load(ctx context.Context, files *scratch) (unread, err error) {
	var failures []error
	taken := api.Names{}
	c.engine.KeepRepeats = c.view.Compare.By == record.SourceField.Name() // a repeat then doubles nothing
	for _, path := range c.files {
		name := c.sourceName(path)
		if c.view.Compare.Base == path {
			c.view.Compare.Base = name
		}
		if err := c.loadFile(ctx, files, taken, path, name); ctx.Err() != nil {
			return nil, errors.New("interrupted")
		} else if err != nil {
			failures = append(failures, err)
		}
	}
	if len(failures) == 0 {
		return nil, nil
	}
	last := len(failures) - 1
	for _, err := range failures[:last] {
		c.warn(err.Error())
	}
	if len(c.engine.Sources()) == 0 {
		return nil, failures[last]
	}
	c.warn(failures[last].Error())
	return fmt.Errorf("%s could not be read", human.Plural(len(failures), "input")), nil
}

// sourceName is a file's own name, or its path where another file has that name too.
func (c *call) sourceName(path string) string {
	if path == "-" {
		return stdinName
	}
	base := filepath.Base(path)
	if slices.ContainsFunc(c.files, func(other string) bool { return other != path && filepath.Base(other) == base }) {
		return path
	}
	return base
}

func (c *call) loadFile(ctx context.Context, files *scratch, taken api.Names, path, name string) error {
	blob, err := c.open(files, path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return fmt.Errorf("%s cannot be read: %w", path, pathErr.Err)
	} else if err != nil {
		return err
	}
	if work, saved, err := savedApp(blob); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	} else if saved {
		for _, s := range work.Sources {
			if _, err := c.engine.Add(ctx, taken.Take(s.Name), bytes.NewReader(s.Text), s.Reading, nil); err != nil {
				return err
			}
		}
		return nil
	}
	logs, err := text.Unpack(ctx, name, blob, text.UnpackOptions{Spool: files.spool})
	if err != nil {
		return err
	}
	for _, log := range logs {
		if log.Damage != "" {
			c.warn(log.Name + ": " + log.Damage)
		}
		if _, err := c.engine.Add(ctx, taken.Take(log.Name), log.Blob, c.reading, nil); err != nil {
			return err
		}
	}
	return nil
}

// open returns a regular file as it is, and anything else as a seekable copy.
func (c *call) open(files *scratch, path string) (text.Blob, error) {
	in := c.Stdin
	if path != "-" {
		f, info, err := files.openFile(path)
		switch {
		case err != nil:
			return nil, err
		case info.Mode().IsRegular() && info.Size() > 0:
			return io.NewSectionReader(f, 0, info.Size()), nil
		}
		in = f
	}
	spool, err := files.spool()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.MultiWriter(text.NewLineLimit(), spool), in); errors.Is(err, text.ErrTooManyLines) {
		return nil, fmt.Errorf("%s: %w", c.sourceName(path), err)
	} else if err != nil {
		return nil, err
	}
	return spool.Blob()
}

// savedApp returns the bundle in a one-file app that the page saved, and whether blob is one.
func savedApp(blob text.Blob) (bundle.Bundle, bool, error) {
	const largest = 512 << 20
	head := make([]byte, 32)
	if n, _ := blob.ReadAt(head, 0); !bundle.IsPage(head[:n]) || blob.Size() > largest { // a failed read is reported by Unpack
		return bundle.Bundle{}, false, nil
	}
	page, err := io.ReadAll(io.NewSectionReader(blob, 0, blob.Size()))
	if err != nil {
		return bundle.Bundle{}, false, err
	}
	return bundle.Extract(page)
}
