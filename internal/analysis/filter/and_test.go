package filter

import "testing"

func TestAndNarrowsEveryAlternative(t *testing.T) {
	for _, c := range [][3]string{
		{"", "a=1", "a=1"},
		{"a=1 b=2", "a=1", "a=1 b=2"},
		{`a=1 or b="x or y"`, "c>3", `a=1 c>3 or b="x or y" c>3`},
		{"a=1", "b=1 or b=2", "a=1 b=1 or a=1 b=2"},
	} {
		if got := And(c[0], c[1]); got != c[2] {
			t.Errorf("And(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
