package dialecttest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

// ExpectSetups fails unless a log's setups are, in order, those described. A description is terms set off
// by "; ": MEMBER=VALUE as fmt prints it, with a dotted path; or --OPTION=VALUE, followed by ! where the user gave it.
func ExpectSetups(t *testing.T, log string, want ...string) {
	t.Helper()
	setups := logtest.Read(t, log).Setups
	if len(setups) != len(want) {
		t.Fatalf("got %d setups, want %d", len(setups), len(want))
	}
	for i, s := range setups {
		for term := range strings.SplitSeq(want[i], "; ") {
			name, value, _ := strings.Cut(term, "=")
			if got := describe(s, name); got != value {
				t.Errorf("the setup at line %d has %s=%s, want %s", s.Line, name, got, value)
			}
		}
	}
}

func describe(s *record.Setup, name string) string {
	if strings.HasPrefix(name, "--") {
		o, _ := s.Option(name)
		if o.Given {
			return o.Value + "!"
		}
		return o.Value
	}
	var parts []string
	switch name {
	case "Memory":
		for _, a := range s.Memory {
			parts = append(parts, fmt.Sprintf("%s %s %.2f MiB", a.Device, a.Use, a.Bytes/(1<<20)))
		}
		return strings.Join(parts, ", ")
	case "Devices":
		for _, d := range s.Devices {
			parts = append(parts, fmt.Sprintf("%s (%s) %s %.0f/%.0f MiB", d.ID, d.Name, d.Backend, d.FreeBytes/(1<<20), d.TotalBytes/(1<<20)))
		}
		return strings.Join(parts, ", ")
	}
	v := reflect.ValueOf(*s)
	for member := range strings.SplitSeq(name, ".") {
		v = v.FieldByName(member)
	}
	return fmt.Sprint(v.Interface())
}
