package session_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tokscope/app/host"
	"tokscope/app/session"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/share/bundle"
)

// withLog returns the one tab of a new browser, with a.log open.
func withLog(t *testing.T, lines int) *tab {
	b := newProfile(t).open("")
	b.has(session.Ready)
	b.add("a.log", runs("heron", lines))
	b.has(session.Done, "a.log")
	return b
}

func (b *tab) change(edit func(*view.View)) {
	b.Change(edit)
	b.settle()
}

func (b *tab) filter(text string) { b.change(func(v *view.View) { v.Filter = text }) }

// typeFilter types text over the filter, one character at a time.
func (b *tab) typeFilter(text string) {
	for i := range text {
		b.Type("filter", text[:i+1], func(v *view.View) { v.Filter = text[:i+1] })
	}
	b.settle()
}

func TestADeadWorkerLosesOnlyTheLogThatItWasReading(t *testing.T) {
	b := withLog(t, 6)
	b.stuck = func(r wire.Request) bool { return r.Op == wire.Add && r.Name == "fatal.log" }
	b.add("fatal.log", runs("ibis", 6))
	b.has(session.Working, "a.log", "fatal.log")
	b.workers[0].listener.Died()
	b.has(session.Failed, "a.log")
	holds(t, b.Refusals()[0], "stopped while reading fatal.log")
	b.ShowTab(view.Records)
	b.has(session.Done, "a.log")
	equal(t, "the number of records", b.Answer(wire.Records).Records.Total, 6)
}

func TestAWorkerThatKeepsDyingIsNotStartedForEver(t *testing.T) {
	b := withLog(t, 6)
	b.stuck = func(wire.Request) bool { return true }
	for i := range 3 {
		equal(t, "the number of workers", len(b.workers), i+1)
		b.workers[i].listener.Died()
		b.settle()
	}
	equal(t, "the number of workers", len(b.workers), 3)
	b.stuck = nil
	b.Resume()
	b.has(session.Done, "a.log")
}

func TestAWorkerThatIgnoresCancelIsReplaced(t *testing.T) {
	b := withLog(t, 6)
	b.stuck = func(r wire.Request) bool { return r.Name == "stuck.log" }
	b.add("stuck.log", runs("ibis", 6))
	b.Cancel()
	b.wait(149 * time.Millisecond)
	equal(t, "ended within its grace", b.workers[0].terminated, false)
	b.wait(time.Millisecond)
	equal(t, "ended after it", b.workers[0].terminated, true)
	b.Resume()
	b.has(session.Done, "a.log")
}

func TestAListEndsOnTheRowsThatItWasLastScrolledTo(t *testing.T) {
	b := withLog(t, 600)
	b.ShowTab(view.Records)
	b.Scroll(wire.Records, 300) // while the first window is on its way
	b.Scroll(wire.Records, 580)
	b.settle()
	l := b.Answer(wire.Records).Records
	equal(t, "the window's last line", l.Table.Rows[len(l.Table.Rows)-1].At.Line, 600)
}

func TestTypingAsksOnlyAfterAPause(t *testing.T) {
	b := withLog(t, 6)
	b.sent = nil
	b.typeFilter("run>2")
	equal(t, "the number of requests", len(b.sent), 1)
}

func TestBackGoesThroughEveryFilter(t *testing.T) {
	b := withLog(t, 6)
	b.typeFilter("run>2")
	b.typeFilter("run<5")
	b.wait(2 * time.Second)
	b.Type("filter", "run<5 x", func(v *view.View) { v.Filter = "run<5 x" })
	for _, want := range []string{"run<5", "run>2", ""} {
		b.move(-1)
		equal(t, "the filter", b.View.Filter, want)
	}
	b.typeFilter("run=1")
	b.move(-1)
	equal(t, "the filter before one typed after Back", b.View.Filter, "")
}

func TestBackReturnsToTheScrollPositions(t *testing.T) {
	b := withLog(t, 600)
	b.ShowTab(view.Records)
	b.Scroll(wire.Records, 300)
	b.scroll = 420
	b.filter("run<100")
	equal(t, "the filtered list's first row", b.First(wire.Records), 0)
	b.scroll = 0
	b.move(-1)
	pixels, _ := b.TakeScroll()
	equal(t, "the page's scroll position", pixels, 420)
	equal(t, "the list's first row", b.First(wire.Records), 300)
}

func TestChoicesDoNotOutliveTheirLog(t *testing.T) {
	b := withLog(t, 6)
	offset := 2.0
	b.change(func(v *view.View) {
		v.Filter, v.Warmup, v.SensorOffset = "run>1", "run=2", &offset
		v.Records = view.Listing{Columns: []string{"run"}, Sort: "run"}
		v.Set("request", "3")
	})
	b.ShowLine(doc.Ref{Source: "a.log", Line: 4})
	b.add("b.log", runs("ibis", 6))
	equal(t, "the message while a.log is open", b.ResetChoices(), "")
	b.change(func(v *view.View) { v.Discard = "run=6" })

	b.Remove(b.Sources[0])
	b.has(session.Done, "b.log")
	holds(t, b.ResetChoices(), "the filter “run>1”", "the warm-up rows “run=2”", "offset", "3 other choices")
	v := b.View
	if v.Filter+v.Warmup+v.Records.Sort != "" || v.SensorOffset != nil || len(v.Records.Columns)+len(v.Inputs) > 0 || v.Log.Line != 0 {
		t.Errorf("choices made for a.log are left in %+v", v)
	}
	equal(t, "the choice made for both logs", v.Discard, "run=6")

	b.move(-1)
	equal(t, "the filter after Back", b.View.Filter, "")
}

func TestAChoiceThatNoLongerFitsResetsOnlyItself(t *testing.T) {
	for _, filter := range []string{"model=ibis", "batch>2"} { // one selects nothing, and the other names a field that has gone
		b := withLog(t, 6)
		b.add("b.log", runs("ibis", 6, "batch=4"))
		b.change(func(v *view.View) { v.Filter, v.Warmup, v.Records.Columns = filter, "run=1", []string{"run", "batch"} })
		b.Remove(b.Sources[1])
		b.has(session.Done, "a.log")
		holds(t, b.ResetChoices(), filter, "the column “batch”")
		equal(t, "what is left", b.View.Filter+"|"+b.View.Warmup+"|"+strings.Join(b.View.Records.Columns, ","), "|run=1|run")
	}
}

func TestAFilterThatTheUserLeftEmptySurvivesAReload(t *testing.T) {
	b := withLog(t, 6)
	b.filter("run>99")
	b.reload()
	equal(t, "the filter", b.View.Filter, "run>99")
}

func TestASecondPressAddsAndRemovesNothingMore(t *testing.T) {
	b := newProfile(t).open("")
	example := host.Input{Name: "a.log", Blob: blob(runs("heron", 6))}
	b.AddFirst(example)
	b.AddFirst(example)
	b.has(session.Done, "a.log")
	b.add("b.log", runs("ibis", 6))
	first := b.Sources[0]
	b.Remove(first)
	b.Remove(first)
	b.has(session.Done, "b.log")
}

func TestRemoveAndClearCanBeUndone(t *testing.T) {
	b := withLog(t, 6)
	b.add("b.log", runs("ibis", 6))
	b.change(func(v *view.View) { v.Tab, v.Filter = view.Records, "model=heron" })
	b.Remove(b.Sources[0])
	b.settle()
	equal(t, "the offer", b.Undoable(), "Removed a.log.")
	b.Clear()
	b.has(session.Ready)
	equal(t, "the number of saved records", len(b.records), 0)

	b.Undo()
	b.has(session.Done, "b.log")
	b.Undo()
	b.has(session.Done, "a.log", "b.log")
	equal(t, "the filter", b.View.Filter, "model=heron")
	b.filter("")
	equal(t, "the first record's log", b.Answer(wire.Records).Records.Table.Rows[0].At.Source, "a.log")
	b.reload()
	b.has(session.Done, "a.log", "b.log")
}

func TestBackAfterClearKeepsTheUndo(t *testing.T) {
	b := withLog(t, 6)
	b.filter("run>2")
	b.Clear()
	b.settle()
	b.move(-1)
	b.has(session.Ready)
	b.Undo()
	b.has(session.Done, "a.log")
}

func TestAShareOpensOnTheLineInView(t *testing.T) {
	b := withLog(t, 600)
	sharedLine := func() int {
		b.OpenSharing()
		b.settle()
		defer b.CloseSharing()
		return b.sent[len(b.sent)-1].View.Log.Line
	}
	b.ShowLine(doc.Ref{Source: "a.log", Line: 100})
	b.settle()
	equal(t, "the marked line", sharedLine(), 100)
	b.Scroll(wire.Log, 400)
	b.settle()
	equal(t, "the line after scrolling", sharedLine(), 406)
}

func TestCopySaysSoForAWhile(t *testing.T) {
	b := withLog(t, 6)
	b.Copy("-ngl 99")
	b.settle()
	equal(t, "the clipboard", b.copied, "-ngl 99")
	equal(t, "the outcome", b.Outcome, "Copied -ngl 99")
	b.wait(5 * time.Second)
	equal(t, "the outcome later", b.Outcome, "")
}

func TestShortLogsAreReadInBatchesAndOneAtFaultIsNamed(t *testing.T) {
	for _, format := range []string{"", "no-such-format"} {
		var work bundle.Bundle
		for i := range 20 {
			work.Sources = append(work.Sources, bundle.Source{Name: fmt.Sprint(i, ".log"), Text: []byte(runs("heron", i+1))})
		}
		work.Sources[4].Reading.Format, work.View.Tab = format, view.Records
		b := newProfile(t).open(link(t, work))
		total, adds := b.Answer(wire.Records).Records.Total, 0
		for _, r := range b.sent {
			if r.Op == wire.Add || r.Op == wire.AddBatch {
				adds++
			}
		}
		if format == "" {
			equal(t, "the records and the requests", fmt.Sprint(total, adds), "210 1")
		} else {
			equal(t, "the records of the others", total, 205)
			holds(t, strings.Join(b.Refusals(), ""), "4.log")
		}
	}
}

func TestACopyCountsOnceItsOriginalIsRemoved(t *testing.T) {
	b := withLog(t, 6)
	b.add("copy.log", runs("heron", 6))
	b.Remove(b.Sources[0])
	b.has(session.Done, "copy.log")
	equal(t, "the copy's records", b.Sources[0].Info.Records, 6)
}
