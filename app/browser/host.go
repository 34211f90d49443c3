//go:build js

package browser

import (
	"time"

	"tokscope/app/host"
)

// NewHost returns the browser as a session's host. dispatch runs a function on the UI goroutine,
// and then draws the page.
func NewHost(dispatch func(func())) host.Host {
	return host.Host{Loop: loop(dispatch), Workers: workers{dispatch}, Store: store{}, History: history{}, Files: files{}}
}

type loop func(func())

func (dispatch loop) Go(wait func() (then func())) {
	go func() { dispatch(wait()) }()
}

func (dispatch loop) After(delay time.Duration, f func()) {
	time.AfterFunc(delay, func() { dispatch(f) })
}

func (loop) Now() time.Time { return time.Now() }
