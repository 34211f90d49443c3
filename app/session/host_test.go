package session_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"tokscope/app/host"
	"tokscope/app/session"
	"tokscope/app/wire"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/engine"
	"tokscope/internal/model/doc"
	"tokscope/internal/share/bundle"
)

type blob string

func (b blob) Size() int64 { return int64(len(b)) }

// A profile is a browser: the storage that its tabs share, and the clock.
type profile struct {
	t       *testing.T
	records map[string]host.Record
	full    bool
	tabs    []*tab
	now     time.Time
}

func newProfile(t *testing.T) *profile {
	return &profile{t: t, records: map[string]host.Record{}, now: time.Unix(1_700_000_000, 0)}
}

type historyEntry struct{ state, fragment string }

type timer struct {
	at time.Time
	f  func()
}

// A tab is a session and its host. Nothing happens until settle runs what is pending, in order.
type tab struct {
	*session.Session
	*profile
	pending []func()
	timers  []timer

	entries  []historyEntry
	at       int
	scroll   float64
	lastWork string
	lock     string

	workers []*worker
	sent    []wire.Request
	stuck   func(wire.Request) bool // the requests that a worker never answers
	copied  string
	picked  *tail // the file that the user will pick to follow
	waiting *tail // the one that was just found unchanged
}

// open returns a new tab at an address with that fragment.
func (p *profile) open(fragment string) *tab {
	b := &tab{profile: p, entries: []historyEntry{{fragment: fragment}}}
	p.tabs = append(p.tabs, b)
	b.reload()
	return b
}

func (b *tab) reload() {
	b.pending, b.timers, b.lock = nil, nil, ""
	b.Session = session.Start(host.Host{Loop: loop{b}, Workers: workers{b}, Store: store{b}, History: history{b}, Files: files{tab: b}}, func() {})
	b.settle()
}

func (b *tab) close() { b.lock = "" }

// settle runs until the session is idle, with a short wait for the end of any typing.
func (b *tab) settle() { b.wait(200 * time.Millisecond) }

func (b *tab) wait(d time.Duration) {
	b.runPending()
	b.now = b.now.Add(d)
	timers := b.timers
	b.timers = nil
	for _, t := range timers {
		if t.at.After(b.now) {
			b.timers = append(b.timers, t)
		} else {
			t.f()
		}
	}
	b.runPending()
}

func (b *tab) runPending() {
	for len(b.pending) > 0 {
		next := b.pending[0]
		b.pending = b.pending[1:]
		next()
	}
}

func (b *tab) add(name, text string) {
	b.Add(host.Input{Name: name, Blob: blob(text)})
	b.settle()
}

func (b *tab) move(steps int) {
	b.at += steps
	b.Moved()
	b.settle()
}

// follow follows a link within the page.
func (b *tab) follow(fragment string) {
	history{b}.Push("", fragment)
	b.move(0)
}

// has fails unless the tab is in that state, with those logs.
func (b *tab) has(state session.State, logs ...string) {
	b.t.Helper()
	b.settle()
	var names []string
	for _, src := range b.Sources {
		names = append(names, src.Name)
	}
	if b.State() != state || !slices.Equal(names, logs) {
		b.t.Fatalf("the tab is %s with %q, want %s with %q; refusals: %q", b.State(), names, state, logs, b.Refusals())
	}
}

func (b *tab) recent() (titles []string) {
	b.settle()
	for _, r := range b.Recent {
		titles = append(titles, r.Title)
	}
	return titles
}

type loop struct{ *tab }

// Go runs wait in its turn. One that finds a followed file unchanged is run again at that file's next write.
func (l loop) Go(wait func() func()) {
	l.pending = append(l.pending, func() {
		then := wait()
		if t := l.waiting; t != nil {
			l.waiting = nil
			t.wake = func() { l.Go(wait) }
			return
		}
		then()
	})
}

func (l loop) Now() time.Time { return l.now }
func (l loop) After(d time.Duration, f func()) {
	l.timers = append(l.timers, timer{l.now.Add(d), f})
}

type store struct{ *tab }

func (s store) Load() (map[string]host.Record, error) { return maps.Clone(s.records), nil }
func (s store) Lock(work string)                      { s.lock = work }

func (s store) Write(put map[string]host.Record, remove []string) error {
	if s.full {
		return errors.New("the quota is used up")
	}
	for _, key := range remove {
		delete(s.records, key)
	}
	maps.Copy(s.records, put)
	return nil
}

func (s store) Locked() (names []string) {
	for _, other := range s.tabs {
		if other != s.tab && other.lock != "" {
			names = append(names, other.lock)
		}
	}
	return names
}

type history struct{ *tab }

func (h history) Current() (string, string)      { return h.entries[h.at].state, h.entries[h.at].fragment }
func (h history) Replace(state, fragment string) { h.entries[h.at] = historyEntry{state, fragment} }
func (h history) ScrollPosition() float64        { return h.scroll }
func (h history) LastWork() string               { return h.lastWork }
func (h history) SetLastWork(work string)        { h.lastWork = work }

func (h history) Push(state, fragment string) {
	h.at++
	h.entries = append(h.entries[:h.at], historyEntry{state, fragment})
}

// files has no downloads or pictures.
type files struct {
	host.Files
	tab *tab
}

func (files) NewBlob(data []byte) host.Blob { return blob(data) }
func (files) Embedded() host.Blob           { return nil }

func (files) Join(parts []host.Blob) host.Blob {
	var joined blob
	for _, part := range parts {
		joined += part.(blob)
	}
	return joined
}

func (f files) Copy() func(host.Blob) error {
	return func(text host.Blob) error {
		f.tab.copied = string(text.(blob))
		return nil
	}
}

func (f files) PickTail() func() (host.Tail, error) {
	return func() (host.Tail, error) { return f.tab.picked, nil }
}

// A tail is a file that a test writes to.
type tail struct {
	tab          *tab
	name, text   string
	news, closed bool
	wake         func()
}

func (b *tab) newFile(name, text string) *tail {
	return &tail{tab: b, name: name, text: text, news: true}
}

func (t *tail) Name() string { return t.name }
func (t *tail) Close()       { t.closed = true }

func (t *tail) Next() host.Growth {
	if !t.news {
		t.tab.waiting = t
	}
	t.news = false
	return host.Growth{Text: blob(t.text)}
}

// write adds text. With none, it reports a silence.
func (t *tail) write(text string) {
	t.text += text
	t.news = true
	t.wake()
	t.tab.settle()
}

type workers struct{ *tab }

func (workers) Cores() int { return 1 }

func (workers) Channel() (host.Port, host.Port) { return nil, nil }

func (ws workers) Start(l host.Listener) host.Worker {
	w := &worker{tab: ws.tab, listener: l, engine: engine.New()}
	ws.workers = append(ws.workers, w)
	return w
}

// A worker answers from a real engine.
type worker struct {
	tab              *tab
	listener         host.Listener
	engine           *engine.Engine
	terminated, hung bool
}

func (w *worker) Cancel(int) {}
func (w *worker) Terminate() { w.terminated = true }

func (w *worker) Send(id int, r wire.Request, b host.Blob, _ []host.Port) {
	w.tab.sent = append(w.tab.sent, r)
	w.hung = w.hung || w.tab.stuck != nil && w.tab.stuck(r)
	if w.hung {
		return
	}
	w.tab.pending = append(w.tab.pending, func() {
		if w.terminated {
			return
		}
		text, _ := b.(blob)
		reply, blobs, err := w.answer(r, string(text))
		if err != nil {
			reply = wire.Reply{Failure: err.Error()}
			reply.Mistake, _ = errors.AsType[*filter.Error](err)
		}
		w.listener.Reply(id, reply, blobs)
	})
}

func pointerTo[T any](v T, err error) (*T, error) { return &v, err }

func (w *worker) answer(r wire.Request, text string) (reply wire.Reply, blobs []host.Blob, err error) {
	e, ctx := w.engine, context.Background()
	switch r.Op {
	case wire.Ping:
	case wire.Open, wire.OpenLink:
		return openText(r.Name, text)
	case wire.Grow:
		growth := engine.Growth{Blob: strings.NewReader(text), Reading: r.Reading, Silent: r.Silent, Ended: r.Ended}
		reply.Source, err = pointerTo(e.Grow(ctx, r.Name, growth, nil))
		reply.Held, reply.Activity = &wire.Held{Names: e.Names()}, new(e.Activity(r.Name))
	case wire.Add:
		reply.Source, err = pointerTo(e.Add(ctx, r.Name, strings.NewReader(text), r.Reading, nil))
		reply.Held = &wire.Held{Names: e.Names()}
	case wire.AddBatch:
		for _, file := range r.Batch {
			info, err := e.Add(ctx, file.Name, strings.NewReader(text[:file.Size]), file.Reading, nil)
			if err != nil {
				return reply, nil, err
			}
			reply.Batch, text = append(reply.Batch, info), text[file.Size:]
		}
		reply.Held = &wire.Held{Names: e.Names()}
	case wire.Remove:
		e.Remove(r.Name)
		reply.Held = &wire.Held{Names: e.Names()}
	case wire.Overview:
		reply.Overview, err = pointerTo(e.Overview(ctx, r.View))
	case wire.Records:
		reply.Records, err = pointerTo(e.Records(ctx, r.View, r.From, r.Count))
	case wire.Log:
		reply.Log, err = pointerTo(e.Log(ctx, r.View, r.From, r.Count))
	case wire.Patterns:
		reply.Patterns = &doc.Table{}
	case wire.Disclosure:
	case wire.Link:
		reply.Link = &wire.SharedLink{}
	default:
		err = fmt.Errorf("this worker cannot %s", r.Op)
	}
	return reply, blobs, err
}

// openText opens a link or plain text. A name that ends in ".gz" stands for a damaged archive.
func openText(name, text string) (reply wire.Reply, blobs []host.Blob, err error) {
	if !bundle.IsLink(text) {
		file := wire.File{Name: name}
		if strings.HasSuffix(name, ".gz") {
			file.Damage = "It is cut short."
		}
		return wire.Reply{Files: []wire.File{file}}, []host.Blob{blob(text)}, nil
	}
	b, err := bundle.OpenLink(text)
	reply.View = &b.View
	for _, src := range b.Sources {
		reply.Files = append(reply.Files, wire.File{Name: src.Name, Reading: src.Reading})
		blobs = append(blobs, blob(src.Text))
	}
	return reply, blobs, err
}

// runs returns a key=value log of n runs of a model, with the further pairs on each line.
func runs(model string, n int, further ...string) string {
	var log strings.Builder
	for i := range n {
		fmt.Fprintf(&log, "model=%s run=%d output_tokens=64 decode_tps=%d %s\n", model, i+1, 40+i%3, strings.Join(further, " "))
	}
	return log.String()
}

func link(t *testing.T, b bundle.Bundle) string {
	t.Helper()
	fragment, err := bundle.Link(b)
	if err != nil {
		t.Fatal(err)
	}
	return "#" + fragment
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}
