package wasmedit

import (
	"testing"
)

func TestMemoryBecomesOneSegment(t *testing.T) {
	const head = "\x00asm\x01\x00\x00\x00" + "\x01\x01\x00" // with an empty type section
	// "c" at 5, and "ab" at 1.
	const module = head + "\x0b\x0e\x02" + "\x00\x41\x05\x0b\x01c" + "\x00\x41\x01\x0b\x02ab"
	const want = head + "\x0b\x0c\x01" + "\x00\x41\x00\x0b\x06\x00ab\x00\x00c"
	if got, err := edit([]byte(module)); err != nil || string(got) != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
	if _, err := edit([]byte(module[:len(module)-1])); err == nil {
		t.Error("a cut module was taken")
	}
}

func TestOnlyTestedReleasesAreEdited(t *testing.T) {
	for _, c := range []struct {
		goVersion, setting string
		want               bool
	}{
		{"go1.26.8", "", true},
		{"go1.26.8", "off", false},
		{"go1.99.0", "", false},
		{"devel +abc", "", false},
	} {
		if got := enabled(c.goVersion, c.setting); got != c.want {
			t.Errorf("%s with %q: got %v", c.goVersion, c.setting, got)
		}
	}
}
