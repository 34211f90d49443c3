package record

import "testing"

func TestADigestIsTheSameWhetherAMessageWasKept(t *testing.T) {
	digest := func(keptBefore int, message string) Digest {
		b := NewBuilder("a")
		b.keptTails = keptBefore
		d := b.Draft("text", Event, 1)
		d.SetTail(Message, []byte(message))
		b.Add(d)
		return b.Finish().Digest(1)
	}
	kept := digest(0, "disk full")
	if notKept := digest(maxKeptTails, "disk full"); notKept != kept {
		t.Errorf("got %v, want %v", notKept, kept)
	}
	if digest(0, "disk is full") == kept {
		t.Error("another message has the same digest")
	}
}
