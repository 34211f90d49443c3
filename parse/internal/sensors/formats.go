// Package sensors reads the output of nvidia-smi and powermetrics.
package sensors

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	nvidiaName = "nvidia-smi"
	appleName  = "powermetrics"
)

// Values of record.Throttle.
const (
	byPower    = "power"
	byHeat     = "thermal"
	byHardware = "hardware"
)

// Formats is the family's table.
var Formats = []format.Format{
	{
		Name:  nvidiaName,
		Title: "nvidia-smi",
		How:   "While the model runs: `nvidia-smi --query-gpu=timestamp,index,power.draw,temperature.gpu,clocks.sm,utilization.gpu,memory.used,clocks_event_reasons.active --format=csv -l 1 > gpu.csv`, or `nvidia-smi dmon -o DT`.",
		Reads: "A sample for each GPU and tick: power, temperature, clock, utilisation, memory and the reason for a lowered clock.",
		Means: "Power is the board's. Utilisation is the share of time busy, not of capacity. Without a time column, dmon's rows are taken to be a second apart.",
		// dmon's padded names are too short for a mark, so a header with no clock comes as a table's.
		Marks:  []string{"#YYYYMMDD", "#HH:MM:SS", "gtemp mtemp", "mclk pclk", "nvidia-smi dmon"},
		Traits: record.Traits{Class: record.Sensor},
		New:    func(sink *format.Sink) format.Reader { return &nvidia{sink: sink} },
	},
	{
		Name:   appleName,
		Title:  "powermetrics",
		How:    "While the model runs on a Mac: `sudo powermetrics --samplers cpu_power,gpu_power,thermal -i 1000 -o power.txt`.",
		Reads:  "A sample for each block of the text or property list: power, GPU clock, GPU activity and thermal pressure.",
		Means:  "Power is the chip's Combined power (CPU, GPU and Neural Engine), or its Package power in older versions, averaged over the sample. The wall sees more.",
		Marks:  []string{"Sampled system activity", "Combined Power (", "ANE Power:", "GPU HW active", "GPU Power:", "<key>elapsed_ns</key>"},
		Traits: record.Traits{Class: record.Sensor},
		New:    func(sink *format.Sink) format.Reader { return &powermetrics{sink: sink, names: dialect.Names{}} },
	},
}
