package keyvalue

import (
	"fmt"
	"strings"
	"testing"
)

func describeSplit(s *splitter, line string) string {
	b := s.split([]byte(line))
	var out strings.Builder
	for _, p := range s.pairs {
		fmt.Fprintf(&out, "%s=%q ", s.keys[p.Column].name, p.Of(b))
	}
	return fmt.Sprint(out.String(), s.words, s.stamp, s.joined, s.spaced)
}

// Lines are split on several cores only because of this.
func FuzzASplitDoesNotDependOnEarlierLines(f *testing.F) {
	f.Add("a=1 b=2 c=3", "a=1 b==2 c=>3")
	f.Add("a=1 time=2 s", "a=1 load time=3 s (b=RTX 3090, c='x y')")
	f.Add("RUN 09:00:00 a=1 long_name_of_a_key=2", "RUN a= 1 long_name_of_a_key==2 a=é")
	f.Fuzz(func(t *testing.T, earlier, line string) {
		fresh, trained := newSplitter(), newSplitter()
		want := describeSplit(&fresh, line)
		trained.split([]byte(earlier))
		for range 2 {
			if got := describeSplit(&trained, line); got != want {
				t.Fatalf("%q after %q:\n got %s\nwant %s", line, earlier, got, want)
			}
		}
	})
}
