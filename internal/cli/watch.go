package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"tokscope/internal/api"
	"tokscope/internal/engine"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
)

const (
	pollEvery = 200 * time.Millisecond
	// A silent log is judged again this often, if a request is open that may have stalled.
	rejudgeEvery = 10 * time.Second
)

func watchCommand() command {
	return command{
		name: "watch", prints: "each finding as it appears in a growing file or pipe", formats: []string{"text", "jsonl"},
		flags: (*options).hardwareFlags, follows: true,
		run: func(c *call, ctx context.Context) error { return c.watch(ctx, c.redaction(watchCommand())) },
	}
}

// A watcher prints what is new in a log that grows.
type watcher struct {
	*call
	name      string
	redaction api.Redaction
	from      follower
	log       followedLog

	grownAt, judgedAt time.Time
	judgedSize        int64
	activity          api.Activity // as last judged
	findings          map[findingKey]bool
	problems          map[int]bool // by line
}

// A findingKey tells a finding from others while its figures change.
type findingKey struct {
	id       doc.FindingID
	severity doc.Severity
	line     int
}

// watch follows one file or pipe until it ends or the user interrupts.
func (c *call) watch(ctx context.Context, redaction api.Redaction) error {
	if len(c.files) != 1 {
		return errors.New("watch follows one file, or a pipe")
	}
	files := scratch{inMemory: memoryBudget} // a log may be followed for days, so none of it stays in memory
	defer files.close()
	c.engine.Spool = nil // the log's own spool never ends, and two cannot be written at once
	w, err := c.newWatcher(&files, redaction)
	if err != nil {
		return err
	}
	ticks := time.NewTicker(pollEvery)
	defer ticks.Stop()
	for {
		// An interrupt ends the log, and is no reason to leave its answer unprinted.
		ended, err := w.step(context.WithoutCancel(ctx), time.Now(), ctx.Err() != nil)
		if ended || err != nil {
			return err
		}
		select {
		case <-ticks.C:
		case <-ctx.Done():
		}
	}
}

func (c *call) newWatcher(files *scratch, redaction api.Redaction) (*watcher, error) {
	from, err := c.follow(files, c.files[0])
	if err != nil {
		return nil, err
	}
	spool, err := files.spool()
	return &watcher{
		call: c, name: c.sourceName(c.files[0]), redaction: redaction, from: from, log: followedLog{spool: spool},
		findings: map[findingKey]bool{}, problems: map[int]bool{},
	}, err
}

// step reads what has come, and prints what follows from it. stop ends the log here.
func (w *watcher) step(ctx context.Context, now time.Time, stop bool) (ended bool, err error) {
	notice, ended, err := w.from.poll(&w.log)
	if err != nil {
		return false, fmt.Errorf("%s: %w", w.name, err)
	}
	if notice != "" {
		w.warn(w.name + " " + notice)
	}
	ended = ended || stop
	switch {
	case w.log.size > w.judgedSize:
		w.grownAt = now
	case w.log.size == 0 && ended && !stop:
		return true, fmt.Errorf("%s %w", w.name, text.ErrEmpty)
	case w.log.size == 0, !ended && (!w.activity.Busy || now.Sub(w.judgedAt) < rejudgeEvery):
		return ended, nil
	}
	blob, err := w.log.spool.Blob()
	if err != nil {
		return false, err
	}
	w.judgedAt, w.judgedSize = now, w.log.size
	growth := engine.Growth{Blob: blob, Reading: w.reading, Silent: now.Sub(w.grownAt), Ended: ended}
	if _, err := w.engine.Grow(ctx, w.name, growth, nil); err != nil {
		return false, err
	}
	return ended, w.print(ctx, ended)
}

func (w *watcher) print(ctx context.Context, ended bool) error {
	before := w.activity
	w.activity = w.engine.Activity(w.name)
	if restart := w.activity.RestartSince(before); restart != "" {
		w.warn(restart)
	}
	fresh, err := w.freshFindings(w.engine, w.view)
	if err != nil {
		return err
	}
	// Redaction reads the whole log again, so it is done only when there is something to print that may quote it.
	shown := *w.call
	if !w.redaction.Off && (len(fresh) > 0 || ended || len(w.freshProblems(w.engine)) > 0) {
		if err := shown.applyRedaction(ctx, w.redaction); err != nil {
			return err
		}
		if fresh, err = w.freshFindings(shown.engine, shown.view); err != nil {
			return err
		}
	}
	for _, p := range w.freshProblems(shown.engine) {
		w.warn(shown.engine.Sources()[0].Name + ": " + render.Problem(p))
	}
	if len(fresh) > 0 {
		if err := shown.printFindings(fresh); err != nil {
			return err
		}
	}
	if err := w.remember(); err != nil {
		return err
	}
	switch {
	case w.format == doc.JSONL:
		return nil
	case ended:
		return shown.answer(ctx)
	case w.activity.Now == "" || w.activity.Now == before.Now:
		return nil
	}
	_, err = io.WriteString(w.Stdout, w.judgedAt.Format(time.TimeOnly)+"  "+render.Printable(w.activity.Now)+"\n")
	return err
}

// keyOf lets a finding that has become more severe be printed again for a person. A script gets each once.
func (w *watcher) keyOf(f doc.Finding) findingKey {
	if f.Severity == doc.Note {
		return findingKey{id: f.ID} // it sums up the log so far, and its line moves on
	}
	if w.format == doc.JSONL {
		return findingKey{id: f.ID, line: f.At.Line}
	}
	return findingKey{f.ID, f.Severity, f.At.Line}
}

func (w *watcher) freshFindings(e *engine.Engine, v view.View) ([]doc.Finding, error) {
	found, err := e.Findings(v)
	return slices.DeleteFunc(found, func(f doc.Finding) bool { return w.findings[w.keyOf(f)] }), err
}

func (w *watcher) freshProblems(e *engine.Engine) []record.Problem {
	return slices.DeleteFunc(slices.Clone(e.Sources()[0].Problems), func(p record.Problem) bool { return w.problems[p.Line] })
}

// remember notes all that has been printed.
func (w *watcher) remember() error {
	for _, p := range w.freshProblems(w.engine) {
		w.problems[p.Line] = true
	}
	found, err := w.engine.Findings(w.view)
	for _, f := range found {
		w.findings[w.keyOf(f)] = true
	}
	return err
}
