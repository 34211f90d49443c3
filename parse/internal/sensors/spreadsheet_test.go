package sensors_test

import (
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

func TestAReadingThatIsNoNumberIsReported(t *testing.T) {
	for name, reading := range map[string]string{"synthetic-codecarbon.csv": "360.0", "synthetic-rocm-smi.csv": "291.0", "synthetic-query.csv": "45.25 W"} {
		log := sample(t, name)
		if got := logtest.Read(t, log).Problems; len(got) != 0 {
			t.Errorf("%s: %v", name, got)
		}
		if got := logtest.Read(t, strings.Replace(log, reading, "about "+reading, 1)).Problems; len(got) != 1 || got[0].Line != 2 {
			t.Errorf("%s with a word before a reading: %v", name, got)
		}
	}
}

func TestRewordedHeadings(t *testing.T) {
	for _, heading := range []string{"Clocks Event Reasons.Active", "clocks throttle reasons active", "CLOCKS-EVENT-REASONS.ACTIVE"} {
		expect(t, "power.draw [W],Memory Used (MiB),"+heading+"\n350.00 W,2048,0x0000000000000004\n350.00 W,2048,0x0000000000000000\n", record.Sample,
			"throttle=power, memory_bytes=2147483648", "!throttle")
	}
	expect(t, "GPU,Power Usage,Hotspot Temperature\n0,300,81\n1,20,40\n", record.Sample, "format=amd-smi, power_w=300, temp_c=81", "series=GPU 1")
}

func TestFullWidthCharacters(t *testing.T) {
	widen := strings.NewReplacer("360.0", "３６０．０", "291.0", "２９１．０", "(", "（", ")", "）").Replace
	expect(t, widen(sample(t, "synthetic-codecarbon.csv")), record.Summary, "window_s=360, power_w=200", "energy_j=180000", "power_w=300")
	expect(t, widen(sample(t, "synthetic-rocm-smi.csv")), record.Sample, "format=amd-smi, power_w=291, temp_c=61", "power_w=292")
}
