package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"tokscope/internal/input/text"
)

// memoryBudget is how much unpacked text is kept in memory before the rest goes to a temporary file.
const memoryBudget = 32 << 20

// scratch is the files that a run has open.
type scratch struct {
	open     []*os.File
	inMemory int
	temp     *os.File // shared by all spools, which are written one after another
	tempSize int64
}

func (s *scratch) spool() (text.Spool, error) { return &spool{s: s, start: -1}, nil }

func (s *scratch) close() {
	for _, f := range s.open {
		_ = f.Close() // it was only read
	}
	if s.temp != nil {
		_ = s.temp.Close()
		_ = os.Remove(s.temp.Name()) // gone already, except on Windows
	}
}

type spool struct {
	s      *scratch
	memory []byte
	start  int64 // in the temporary file, or -1
}

func (p *spool) Write(b []byte) (int, error) {
	s := p.s
	if len(b) == 0 {
		return 0, nil
	}
	if p.start < 0 && s.inMemory+len(b) <= memoryBudget {
		p.memory = append(p.memory, b...)
		s.inMemory += len(b)
		return len(b), nil
	}
	if s.temp == nil {
		f, err := os.CreateTemp("", "tokscope-")
		if err != nil {
			return 0, fmt.Errorf("making a temporary file: %v", err) //nolint:errorlint // its path is not the input's
		}
		s.temp = f
		_ = os.Remove(f.Name()) // so that no copy of a log outlives a killed run; close tries again
	}
	if p.start < 0 {
		earlier := p.memory
		p.start, p.memory = s.tempSize, nil
		if _, err := p.Write(earlier); err != nil {
			return 0, err
		}
	}
	n, err := s.temp.Write(b)
	s.tempSize += int64(n)
	return n, err
}

func (p *spool) Blob() (text.Blob, error) {
	if p.start < 0 {
		return bytes.NewReader(p.memory), nil
	}
	return io.NewSectionReader(p.s.temp, p.start, p.s.tempSize-p.start), nil
}

// openFile opens a path that is not a folder's, until s is closed.
func (s *scratch) openFile(path string) (*os.File, fs.FileInfo, error) {
	f, err := os.Open(path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return nil, nil, fmt.Errorf("%s cannot be read: %w", path, pathErr.Err)
	} else if err != nil {
		return nil, nil, err
	}
	s.open = append(s.open, f)
	info, err := f.Stat()
	if err == nil && info.IsDir() {
		err = fmt.Errorf("%s is a folder; name the files in it", path)
	}
	return f, info, err
}

// replace closes a file that has been rotated away, so that its space can be freed, and keeps the next.
func (s *scratch) replace(old, next *os.File) {
	_ = old.Close() // it was only read
	s.open[slices.Index(s.open, old)] = next
}
