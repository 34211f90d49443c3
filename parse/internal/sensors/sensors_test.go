package sensors_test

import (
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

var (
	sample = dialecttest.Family("sensors").Sample
	expect = dialecttest.Expect
)

func TestQuery(t *testing.T) {
	expect(t, sample(t, "synthetic-query.csv"), record.Sample,
		"series=GPU 0, power_w=45.25, temp_c=55, clock_mhz=1950, gpu_util=0.12, memory_bytes=2147483648, !throttle, !window_s",
		"series=GPU 1, !power_w",
		"series=GPU 0, throttle=power, time_s=2, window_s=2",
		"series=GPU 1, throttle=thermal, power_w=280.75")
}

func TestQueryWithoutUnitsOrIndex(t *testing.T) {
	log := `timestamp, clocks_throttle_reasons.sw_power_cap, power.draw [W]
2026/03/03 10:00:00.100, Not Active, 45.25
2026/03/03 10:00:00.103, Active, 350.00
2026/03/03 10:00:01.100, Not Active, 46.50
2026/03/03 10:00:01.104, Active, 349.75
`
	expect(t, log, record.Sample, "series=GPU 0, !throttle", "series=GPU 1, throttle=power", "series=GPU 0, power_w=46.5, window_s=1", "series=GPU 1, power_w=349.75")
}

func TestDmon(t *testing.T) {
	expect(t, sample(t, "synthetic-dmon.txt"), record.Sample,
		"power_w=48, temp_c=52, gpu_util=0.03, clock_mhz=1950, memory_bytes=2147483648, !mtemp, !throttle",
		"throttle=power, time_s=5, window_s=5",
		"throttle=thermal, time_s=10, fb=20481")
}

func TestDmonWithoutADate(t *testing.T) {
	expect(t, "#Time gpu pwr gtemp mtemp\n10:00:00 0 48 52 -\n10:00:03 0 60 53 -\n", record.Sample, "power_w=48, time_s=0", "power_w=60, window_s=3")
	expect(t, sample(t, "synthetic-dmon-plain.txt"), record.Sample,
		"format=nvidia-smi, series=GPU 0, clock_mhz=1950", "series=GPU 1, !time_s", "power_w=349, !time_s", "clock_mhz=225")
	const rows = "# gpu pwr gtemp mtemp\n0 48 52 -\n1 30 40 -\n0 60 53 -\n"
	expect(t, rows, record.Sample, "!time_s", "series=GPU 1, !time_s", "!time_s, !window_s")
	expect(t, "$ nvidia-smi dmon -d 5\n"+rows, record.Sample, "time_s=0", "time_s=0", "time_s=5, window_s=5")
}

func TestPowermetrics(t *testing.T) {
	expect(t, sample(t, "synthetic-powermetrics.txt"), record.Sample,
		"power_w=19.5, clock_mhz=1380, gpu_util=0.975, window_s=0.5, CPU Power=1500, !throttle",
		"power_w=14.75, time_s=0.502, throttle=thermal")
	expect(t, sample(t, "synthetic-powermetrics.plist"), record.Sample, "power_w=19.5005, clock_mhz=1380, gpu_util=0.75, window_s=1.002, !throttle")
}

func TestAHarnessWithSimilarLabelsIsLeftWhole(t *testing.T) {
	table := logtest.Read(t, "Decode speed: 40 tok/s\nGPU Power: 250 W\nGPU Memory: 20 GB\n")
	for _, claim := range table.Formats {
		if claim.Format == "powermetrics" {
			t.Errorf("powermetrics took %d lines", claim.Lines)
		}
	}
}

func TestPowermetricsThroughGrep(t *testing.T) {
	const block = "CPU Power: 500 mW\nGPU Power: 2000 mW\nCombined Power (CPU + GPU + ANE): 2500 mW\nGPU Power: 2000 mW\n"
	expect(t, block+block, record.Sample, "power_w=2.5", "power_w=2.5")
	expect(t, "GPU Power: 2000 mW\nGPU Power: 3000 mW\n", record.Sample, "power_w=2, meter=GPU", "power_w=3, meter=GPU")
}

func TestPropertyListSavedAgain(t *testing.T) {
	log := "<plist>\n<dict>\n\t<key>elapsed_ns</key><integer>500000000</integer>\n\t<key>processor</key>\n\t<dict>\n" +
		"\t\t<key>combined_power</key>\n\t\t<real>2500</real>\n\t</dict>\n</dict>\n</plist>\n"
	expect(t, log, record.Sample, "power_w=2.5, window_s=0.5")
}

func TestAPauseIsNoWindow(t *testing.T) {
	const log = "timestamp, index, power.draw [W]\n2026/03/03 10:00:00.000, 0, 45.25 W\n2026/03/03 10:00:01.000, 0, 45.25 W\n"
	expect(t, log+"2026/03/03 10:00:10.900, 0, 45.25 W\n", record.Sample, "!window_s", "window_s=1", "window_s=9.9")
	expect(t, log+"2026/03/03 10:00:11.000, 0, 45.25 W\n", record.Sample, "!window_s", "window_s=1", "!window_s")
}
