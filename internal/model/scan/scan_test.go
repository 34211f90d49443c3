package scan

import "testing"

func TestFigures(t *testing.T) {
	for cell, want := range map[string]Figure{
		"12.5":           {Value: 12.5},
		"1.234.567,5":    {Value: 1234567.5},
		"1e-3 s":         {Value: 0.001, Unit: Seconds},
		"1m30s":          {Value: 90, Unit: Seconds},
		"200 ± 5%":       {Value: 200, Other: 10, Form: WithSpread},
		"2 s (± 250 ms)": {Value: 2, Other: 0.25, Form: WithSpread, Unit: Seconds},
		"208 – 215":      {Value: 208, Other: 215, Form: Range},
		"10-20ms":        {Value: 10, Other: 20, Form: Range, Unit: Milliseconds},
		"900ms to 1.5 s": {Value: 900, Other: 1500, Form: Range, Unit: Milliseconds},
	} {
		var n Notation
		if got, ok := n.Figure([]byte(cell), false); !ok || got != want {
			t.Errorf("%q gave %+v, want %+v", cell, got, want)
		}
	}
	for _, cell := range []string{"", "1.2.3", "10.100.200.250", "2026-03", "1-2-3", "12 apples", "1,2,3"} {
		var n Notation
		if got, ok := n.Figure([]byte(cell), false); ok || n != (Notation{}) {
			t.Errorf("%q gave %+v, and taught %+v", cell, got, n)
		}
	}
}

func TestANotationLearnsItsDecimalMark(t *testing.T) {
	for first, want := range map[string]float64{"2.5": 1234, "2,5": 1.234, "25": 1234} {
		var n Notation
		n.Number([]byte(first), false)
		if got, _ := n.Number([]byte("1,234"), false); got != want || n.Guessed != (first == "25") {
			t.Errorf("after %s, 1,234 is %v (guessed: %v), want %v", first, got, n.Guessed, want)
		}
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]float64{"11m39.5s": 699.5, "52.9ms": 0.0529, "512µs": 512e-6, "512Âµs": 512e-6, "512?s": 512e-6, "7MB": 0, "7": 0} {
		if got, _ := Duration(text); got != want {
			t.Errorf("%q is %v s, want %v", text, got, want)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]float64{"21.5 GiB": 21.5 * GiB, "4.18 GB, then": 4.18e9, "12 B": 12, "12 ms": 0, "12": 0} {
		if got, ok := Size([]byte(text)); got != want || ok != (want > 0) {
			t.Errorf("%q is %v bytes, want %v", text, got, want)
		}
	}
}

func TestLevelsOfNumbers(t *testing.T) {
	for priority, want := range map[int]Level{3: Error, 4: Warning, 5: Info, 27: Error, 191: Info, 192: NoLevel} {
		if got := LevelOfPriority(priority); got != want {
			t.Errorf("priority %d is %q, want %q", priority, got, want)
		}
	}
	for status, want := range map[int]Level{99: NoLevel, 100: Info, 499: Info, 500: Error, 599: Error, 600: NoLevel} {
		if got := LevelOfStatus(status); got != want {
			t.Errorf("status %d is %q, want %q", status, got, want)
		}
	}
}
