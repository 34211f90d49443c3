package session_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"tokscope/app/host"
	"tokscope/app/session"
	"tokscope/internal/model/view"
	"tokscope/internal/share/bundle"
)

func theirLink(t *testing.T) string {
	return link(t, bundle.Bundle{
		Sources: []bundle.Source{{Name: "theirs.log", Text: []byte(runs("stork", 60))}},
		View:    view.View{Tab: view.Log, Log: view.Place{Source: "theirs.log", Line: 42}},
	})
}

func TestEachTabKeepsItsOwnWork(t *testing.T) {
	first := withLog(t, 6)
	second := first.open("")
	second.has(session.Ready)
	second.add("b.log", runs("ibis", 6))
	first.filter("model=heron")

	first.reload()
	second.reload()
	first.has(session.Done, "a.log")
	second.has(session.Done, "b.log")
	equal(t, "the filters", first.View.Filter+"|"+second.View.Filter, "model=heron|")
	equal(t, "the recent work", strings.Join(first.open("").recent(), " "), "b.log a.log")
}

func TestWorkThatAnotherTabHasOpenIsCopied(t *testing.T) {
	first := withLog(t, 6)
	second := first.open("")
	second.OpenRecent(second.Recent[0].ID)
	second.has(session.Done, "a.log")
	second.add("b.log", runs("ibis", 6))
	second.Clear()
	second.settle()
	first.reload()
	first.has(session.Done, "a.log")

	first.close()
	second.OpenRecent(second.Recent[0].ID)
	second.has(session.Done, "a.log")
	second.Home()
	equal(t, "the recent work, once no other tab has it", strings.Join(second.recent(), " "), "a.log")
}

func TestRecentWorkIsBoundedAndItsRemovalCanBeUndone(t *testing.T) {
	b := newProfile(t).open("")
	for i := range session.MaxRecent + 1 {
		b.add(fmt.Sprint(i, ".log"), runs("heron", 2))
		b.Home()
	}
	recent := b.recent()
	equal(t, "the oldest", recent[len(recent)-1], "1.log")
	equal(t, "the number of records", len(b.records), 2*session.MaxRecent)

	b.EraseRecent(b.Recent[0])
	equal(t, "the latest after a removal", b.recent()[0], "19.log")
	b.Undo()
	equal(t, "the latest after Undo", b.recent()[0], "20.log")
}

func TestClearOnALinkLeavesTheReceiversWork(t *testing.T) {
	b := withLog(t, 6)
	b.follow(theirLink(t))
	b.has(session.Done, "theirs.log")
	equal(t, "the line", b.View.Log.Line, 42)
	b.Clear()
	b.has(session.Ready)
	equal(t, "the recent work", strings.Join(b.recent(), " "), "a.log")
	b.reload()
	b.has(session.Done, "a.log")
}

func TestAChangedLinkIsSavedBesideTheReceiversWork(t *testing.T) {
	b := withLog(t, 6)
	b.follow(theirLink(t))
	b.add("b.log", runs("ibis", 6))
	b.reload()
	b.has(session.Done, "theirs.log", "b.log")
	b.move(-1)
	b.has(session.Done, "theirs.log")
	b.move(-1)
	b.has(session.Done, "a.log")
}

func TestAPastedLinkOpensApart(t *testing.T) {
	b := withLog(t, 6)
	b.filter("run>2")
	b.add("", theirLink(t))
	b.has(session.Done, "theirs.log")
	equal(t, "the view", fmt.Sprint(b.View.Log.Line, b.View.Filter), "42")
	b.move(-1)
	b.has(session.Done, "a.log")
	equal(t, "the receiver's filter", b.View.Filter, "run>2")
}

func TestDamageAndHiddenWordsSurviveAReload(t *testing.T) {
	b := newProfile(t).open("")
	b.add("a.log.gz", runs("heron", 6))
	b.OpenSharing()
	redaction := b.Sharing.Redaction
	redaction.Words = []string{"walrus"}
	b.Redact(redaction)
	b.settle()
	b.reload()
	b.OpenSharing()
	b.settle()
	equal(t, "the damage", b.Sources[0].Damage, "It is cut short.")
	equal(t, "the hidden words", strings.Join(b.Sharing.Redaction.Words, " "), "walrus")
	shared, _ := json.Marshal(b.sent[len(b.sent)-1].View)
	if strings.Contains(string(shared)+fmt.Sprint(b.entries), "walrus") {
		t.Error("a hidden word is in the shared view or the history")
	}
}

func TestFullStorageIsReported(t *testing.T) {
	b := withLog(t, 6)
	b.full = true
	b.add("b.log", runs("ibis", 6))
	b.has(session.Done, "a.log", "b.log")
	holds(t, b.Unsaved, "full or blocked", "quota")
	b.Home()
	b.Undo()
	b.has(session.Done, "a.log", "b.log")
}

func TestALogTooLargeToSaveIsNamedAndLeavesNothingBehind(t *testing.T) {
	b := withLog(t, 6)
	for key, r := range b.records {
		if strings.HasPrefix(key, "sources/") {
			r = host.Record{Text: `{"version":2,"leftOut":["a.log"]}`}
		}
		b.records[key] = r
	}
	b.reload()
	b.has(session.Ready)
	holds(t, b.Unsaved, "not brought back: a.log")
	b.close()
	b.open("")
	equal(t, "the number of records once its tab is closed", len(b.records), 0)
}

func TestWorkFromANewerVersionIsRefusedAndKept(t *testing.T) {
	b := withLog(t, 6)
	for key, r := range b.records {
		r.Text = strings.Replace(r.Text, `"version":2`, `"version":3`, 1)
		b.records[key] = r
	}
	b.reload()
	b.has(session.Failed)
	holds(t, b.Refusals()[0], "newer version")
	equal(t, "the number of records", len(b.records), 2)
}

// testdata/version1.json is the database as the release 7ba5706 left it, with each blob as its text.
func TestWorkSavedByVersion1Opens(t *testing.T) {
	frozen, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	var records map[string]struct {
		Text  string
		Blobs []blob
	}
	if err := json.Unmarshal(frozen, &records); err != nil {
		t.Fatal(err)
	}
	p := newProfile(t)
	for key, r := range records {
		record := host.Record{Text: r.Text}
		for _, text := range r.Blobs {
			record.Blobs = append(record.Blobs, text)
		}
		p.records[key] = record
	}
	b := p.open("")
	for range 2 { // as it is migrated, and as it is then saved
		b.has(session.Done, "before.log", "after.log")
		equal(t, "the correction", b.Sources[0].Reading.Meanings["gait"], "decode_tps")
		equal(t, "the view", fmt.Sprint(b.View.Tab, " ", b.View.Filter, " ", b.View.Warmup, " ", b.View.Records.Sort), "records run<3 run=1 run")
		b.reload()
	}
	equal(t, "the recent work", strings.Join(p.open("").recent(), "|"), "before.log and after.log")
}
