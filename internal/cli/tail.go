package cli

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"tokscope/internal/input/text"
)

// A follower copies what is new in a file or a pipe to the end of a log.
type follower interface {
	// poll copies without waiting. notice says what became of the file, if anything did.
	poll(log *followedLog) (notice string, ended bool, err error)
}

// A followedLog is all the text that has been followed. It is a copy, since the file may be rotated or emptied.
type followedLog struct {
	spool text.Spool
	size  int64
	tail  []byte // the last bytes written
}

// tailSize is how many of the last bytes must still be in a file for it to be the one that was being read.
const tailSize = 64

func (l *followedLog) Write(p []byte) (int, error) {
	n, err := l.spool.Write(p)
	l.size += int64(n)
	l.tail = append(l.tail, p[max(n-tailSize, 0):n]...)
	l.tail = l.tail[max(len(l.tail)-tailSize, 0):]
	return n, err
}

// endLine ends a half-written line, so that another file can follow it.
func (l *followedLog) endLine() error {
	if l.size == 0 || bytes.HasSuffix(bytes.TrimRight(l.tail, "\x00"), []byte("\n")) {
		return nil
	}
	_, err := io.WriteString(l, "\n")
	return err
}

// A fileFollower follows the file that has a path, whichever that is by now.
type fileFollower struct {
	path   string
	files  *scratch
	file   *os.File
	offset int64
}

func (f *fileFollower) poll(log *followedLog) (notice string, ended bool, err error) {
	if f.wasRewritten(log) {
		f.offset, notice = 0, "was truncated; following it from its new start"
		if err := log.endLine(); err != nil {
			return "", false, err
		}
	}
	// The name is looked up first, so that all that was written before a rotation is copied.
	replaced, err := f.wasReplaced()
	if err != nil {
		return "", false, err
	}
	if err := f.copyNew(log); err != nil || !replaced {
		return notice, false, err
	}
	next, err := os.Open(f.path)
	if err != nil {
		return "", false, err
	}
	f.files.replace(f.file, next)
	f.file, f.offset = next, 0
	return "was rotated; following the new file", false, errors.Join(log.endLine(), f.copyNew(log))
}

func (f *fileFollower) copyNew(log *followedLog) error {
	info, err := f.file.Stat()
	if err != nil || info.Size() <= f.offset {
		return err
	}
	n, err := io.Copy(log, io.NewSectionReader(f.file, f.offset, info.Size()-f.offset))
	f.offset += n
	return err
}

// wasRewritten reports whether the bytes last copied are no longer in the file, even if it has grown past them again.
func (f *fileFollower) wasRewritten(log *followedLog) bool {
	now := make([]byte, min(f.offset, int64(len(log.tail))))
	n, _ := f.file.ReadAt(now, f.offset-int64(len(now))) // what cannot be read is not there
	return n < len(now) || !bytes.HasSuffix(log.tail, now)
}

func (f *fileFollower) wasReplaced() (bool, error) {
	named, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil // it has been moved, and the next is not there yet
	} else if err != nil {
		return false, err
	}
	open, err := f.file.Stat()
	return err == nil && !os.SameFile(named, open), err
}

// A pipeFollower collects what comes through a pipe, whose reads wait.
type pipeFollower struct {
	mutex   sync.Mutex
	room    sync.Cond
	arrived []byte
	err     error
}

// mostArrived bounds what waits for the next poll.
const mostArrived = 16 << 20

func followPipe(pipe io.Reader) *pipeFollower {
	p := &pipeFollower{}
	p.room.L = &p.mutex
	go func() {
		buffer := make([]byte, 64<<10)
		for err := error(nil); err == nil; {
			var n int
			n, err = pipe.Read(buffer)
			p.mutex.Lock()
			for len(p.arrived) > mostArrived {
				p.room.Wait()
			}
			p.arrived, p.err = append(p.arrived, buffer[:n]...), err
			p.mutex.Unlock()
		}
	}()
	return p
}

func (p *pipeFollower) poll(log *followedLog) (notice string, ended bool, err error) {
	p.mutex.Lock()
	arrived, readErr := p.arrived, p.err
	p.arrived = nil
	p.room.Signal()
	p.mutex.Unlock()
	if _, err := log.Write(arrived); err != nil {
		return "", false, err
	}
	if errors.Is(readErr, io.EOF) {
		return "", true, nil
	}
	return "", false, readErr
}

// follow opens a file or a pipe.
func (c *call) follow(files *scratch, path string) (follower, error) {
	if path == "-" {
		return followPipe(c.Stdin), nil
	}
	f, info, err := files.openFile(path)
	switch {
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return &fileFollower{path: path, files: files, file: f}, nil
	}
	return followPipe(f), nil
}
