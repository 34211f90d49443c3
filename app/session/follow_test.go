package session_test

import (
	"testing"
	"time"

	"tokscope/app/host"
	"tokscope/app/session"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

const (
	serverStart = `build: 6012 (1a2b3c4) with cc for x86_64-linux-gnu
srv    load_model: loading model 'heron-9b-Q4_K_M.gguf'
main: server is listening on http://127.0.0.1:8080 - starting the main loop
`
	wholeRequest = `slot launch_slot_: id  0 | task 1 | processing task
slot print_timing: id  0 | task 1 |
prompt eval time =    2000.00 ms /  1000 tokens (    2.00 ms per token,   500.00 tokens per second)
       eval time =    2000.00 ms /    80 tokens (   25.00 ms per token,    40.00 tokens per second)
      total time =    4000.00 ms /  1080 tokens
slot      release: id  0 | task 1 | stop processing: n_tokens = 1079, truncated = 0
`
	openRequest = `slot launch_slot_: id  0 | task 90 | processing task
slot update_slots: id  0 | task 90 | new prompt, n_ctx_slot = 65536, n_keep = 0, task.n_tokens = 2000
`
)

func (b *tab) followFile(name, text string) *tail {
	b.picked = b.newFile(name, text)
	b.Follow()
	b.settle()
	return b.picked
}

func TestAFollowedLogGrowsUnderTheUsersChoices(t *testing.T) {
	b := newProfile(t).open("")
	file := b.followFile("live.log", runs("heron", 300))
	b.has(session.Done, "live.log")
	b.change(func(v *view.View) { v.Tab, v.Filter = view.Records, "run>100" })
	b.Scroll(wire.Records, 150)
	file.write(runs("ibis", 110))
	b.has(session.Done, "live.log")
	equal(t, "the number of records", b.Answer(wire.Records).Records.Total, 210)
	equal(t, "the first row in view", b.First(wire.Records), 150)

	b.StopFollowing(b.Sources[0])
	b.settle()
	equal(t, "the file is closed", file.closed, true)
	b.reload()
	equal(t, "the number of records after a reload", b.Answer(wire.Records).Records.Total, 210)
}

func TestSilenceWithARequestOpenRaisesStall(t *testing.T) {
	b := newProfile(t).open("")
	file := b.followFile("live.log", serverStart+wholeRequest)
	leading := func() doc.FindingID { return b.Answer(wire.Overview).Overview.Answer.Finding }
	b.sent = nil
	b.wait(time.Hour)
	file.write("")
	equal(t, "the number of requests about an idle server", len(b.sent), 0)

	file.write(openRequest)
	b.wait(10 * time.Second)
	file.write("")
	equal(t, "a stall after 10 s", leading() == doc.IDStall, false)
	b.wait(10 * time.Minute)
	file.write("")
	equal(t, "the finding after 10 minutes", leading(), doc.IDStall)
	holds(t, b.Sources[0].Now, "prefill: 0 of 2,000 tokens", "nothing printed for 10 min")

	file.write("slot update_slots: id  0 | task 90 | prompt processing progress, n_tokens = 1024, batch.n_tokens = 1024, progress = 0.512000\n")
	equal(t, "a stall once it goes on", leading() == doc.IDStall, false)
}

func TestARestartOfTheEngineIsSaid(t *testing.T) {
	b := newProfile(t).open("")
	file := b.followFile("live.log", "")
	file.write(serverStart + wholeRequest + openRequest)
	equal(t, "the notice of the first start", b.Sources[0].EngineRestart, "")
	file.write(serverStart)
	file.write(wholeRequest)
	equal(t, "the notice", b.Sources[0].EngineRestart, "the engine started again, or loaded a model, at line 12")
	holds(t, b.Sources[0].Now, "idle") // the request that was open ended with its server
}

func TestEachFollowedLogSaysWhatItsOwnEngineIsDoing(t *testing.T) {
	b := newProfile(t).open("")
	b.followFile("a.log", serverStart+wholeRequest)
	b.followFile("b.log", serverStart+openRequest)
	equal(t, "a.log's activity", b.Sources[0].Now, "idle; the last reply came at 40.0 tok/s")
	equal(t, "b.log's activity", b.Sources[1].Now, "prefill: 0 of 2,000 tokens")
}

func TestADroppedFileIsFollowedInItsPlace(t *testing.T) {
	b := newProfile(t).open("")
	file := b.newFile("live.log", runs("heron", 6)+runs("ibis", 2))
	b.Add(host.Input{Name: "live.log", Blob: blob(runs("heron", 6)), Tail: file})
	b.add("pasted.log", runs("wren", 1))
	equal(t, "a paste can be followed", b.Sources[1].CanFollow(), false)
	b.ShowTab(view.Records)
	b.FollowDropped(b.Sources[0])
	b.FollowDropped(b.Sources[0])
	b.has(session.Done, "live.log", "pasted.log")
	file.write(runs("crane", 3))
	equal(t, "the number of records", b.Answer(wire.Records).Records.Total, 12)
}
