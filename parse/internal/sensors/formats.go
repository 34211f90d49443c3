// Package sensors reads hardware meters: nvidia-smi, rocm-smi, amd-smi, tegrastats, powermetrics and CodeCarbon.
package sensors

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	nvidiaName = "nvidia-smi"
	appleName  = "powermetrics"
	amdName    = "amd-smi"
	tegraName  = "tegrastats"
	carbonName = "codecarbon"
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
		How:   "While the model runs: `nvidia-smi --query-gpu=timestamp,index,power.draw,temperature.gpu,clocks.sm,utilization.gpu,memory.used,clocks_event_reasons.active --format=csv -l 1 > gpu.csv`, `nvidia-smi dmon -o DT` or plain `nvidia-smi`.",
		Reads: "Power, temperature, clock, utilisation, memory and throttling.",
		Means: "Power is the board's. Utilisation is the share of time busy. Without a time column, dmon's rows have no time until you give their period.",
		// dmon's padded names are too short for a mark, so a header with no clock comes as a table's.
		Marks:  []string{"#YYYYMMDD", "#HH:MM:SS", "gtemp mtemp", "mclk pclk", "nvidia-smi dmon", "| NVIDIA-SMI "},
		Traits: record.Traits{Class: record.Sensor},
		New:    func(sink *format.Sink) format.Reader { return &nvidia{sink: sink} },
	},
	{
		Name:   appleName,
		Title:  "powermetrics",
		How:    "While the model runs on a Mac: `sudo powermetrics --samplers cpu_power,gpu_power,thermal -i 1000 -o power.txt`.",
		Reads:  "Power, GPU clock and activity, and thermal pressure, from text or property lists.",
		Means:  "Power is the chip's Combined or Package power; the wall sees more.",
		Marks:  []string{"Sampled system activity", "Combined Power (", "ANE Power:", "GPU HW active", "GPU Power:", "<key>elapsed_ns</key>"},
		Traits: record.Traits{Class: record.Sensor},
		New:    func(sink *format.Sink) format.Reader { return &powermetrics{sink: sink, names: dialect.Names{}} },
	},
	{
		Name:   amdName,
		Title:  "amd-smi and rocm-smi",
		How:    "While the model runs: `amd-smi monitor --watch 1 > gpu.txt`. The table, list, CSV and JSON of `rocm-smi` have no time.",
		Reads:  "Power, temperature, clock, utilisation and memory.",
		Means:  "Power is the package's. Temperature is the hot spot (amd-smi) or the edge (rocm-smi).",
		Traits: record.Traits{Class: record.Sensor},
		Marks:  []string{"ROCm System Management Interface", "Concise Info", " GFX_CLK", " GFX_CLOCK", " MEM_TEMP", "VRAM_USAGE", ": Temperature (Sensor", "Package Power (W):", ": GPU use (%)"},
		New:    func(sink *format.Sink) format.Reader { return &amd{sink: sink} },
	},
	{
		Name:   tegraName,
		Title:  "tegrastats",
		How:    "While the model runs on a Jetson: `tegrastats --interval 1000 --logfile power.txt`.",
		Reads:  "Power, temperature, clock, utilisation and memory.",
		Means:  "Power is the module's input rail, or else the sum of its rails. Memory is shared with the CPU.",
		Traits: record.Traits{Class: record.Sensor},
		Marks:  []string{"GR3D_FREQ", "MB (lfb "},
		New:    func(sink *format.Sink) format.Reader { return &tegrastats{sink: sink} },
	},
	{
		Name:   carbonName,
		Title:  "CodeCarbon",
		How:    "Open `emissions.csv`.",
		Reads:  "Each run's energy, duration and mean power.",
		Means:  "Energy covers CPU, GPU and memory, and may be estimated.",
		Traits: record.Traits{Class: record.Sensor},
		New:    func(sink *format.Sink) format.Reader { return &codeCarbon{sink: sink} },
	},
}
