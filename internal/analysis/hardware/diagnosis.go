package hardware

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A Diagnosis is the words, the evidence and the advice of a finding about the hardware.
type Diagnosis struct {
	Title, Detail string
	Lines         []int // in the setup's source
	Tips          []advice.Tip
}

func (d *Diagnosis) say(format string, args ...any) {
	d.Detail = human.Join(" ", d.Detail, fmt.Sprintf(format, args...))
}

func (d *Diagnosis) cite(lines ...int) {
	for _, line := range lines {
		if line > 0 && !slices.Contains(d.Lines, line) {
			d.Lines = append(d.Lines, line)
		}
	}
}

// Target returns whom advice is for.
func (a Assessment) Target() advice.Target { return advice.Target{Engine: a.engine(), Setup: a.setup} }

// deviceName names the GPUs, or the system memory where the model is only there. It is "" if they are not known.
func (r run) deviceName() string {
	if !r.hasGPU() {
		if r.cpuOnly && r.hostKnown {
			return r.host.name
		}
		return ""
	}
	var names []string
	for _, g := range r.gpus {
		names = append(names, g.name)
	}
	if len(slices.Compact(slices.Clone(names))) == 1 && len(names) > 1 {
		return fmt.Sprintf("%d× %s", len(names), names[0])
	}
	return strings.Join(names, " + ")
}

func (r run) theDevice() string { return "the " + cmp.Or(r.deviceName(), "GPU") }

func mib(bytes float64) string { return human.Count(bytes/mebibyte) + " MiB" }

func speed(tps float64) string { return human.In(record.TokensPerSecond, tps) }

// rough writes an estimate with no more digits than it deserves.
func rough(tps float64) string {
	if tps < 10 {
		return fmt.Sprintf("%.1f", tps)
	}
	return human.Count(tps)
}

func (r Range) String() string { return rough(r.Low) + " to " + rough(r.High) }

// ExceedsDevice reports whether a start's buffers on some device add up to more than its memory.
func ExceedsDevice(setup *record.Setup) bool {
	return slices.ContainsFunc(setup.Devices, func(d record.Device) bool { return d.TotalBytes > 0 && allocated(setup, onDevice(d.ID)) > d.TotalBytes })
}

// Overcommit explains a start that allocated more on a GPU than the GPU holds well.
func (a Assessment) Overcommit() (Diagnosis, bool) {
	for _, g := range a.gpus {
		used, total := allocated(a.setup, onDevice(g.found.ID)), g.found.TotalBytes
		metal := g.found.Backend == record.BackendMetal
		// With only some layers on it, Metal maps more of the file than it reads. Other integrated GPUs borrow memory at no cost.
		if total == 0 || used <= total || metal && a.placed.usesHost() || !metal && (g.shared || g.found.Integrated) {
			continue
		}
		d := Diagnosis{Title: fmt.Sprintf("The model needs %s, more than the %s that the GPU holds", mib(used), mib(total))}
		if metal {
			d.say("That is the most that macOS lets the GPU keep in memory, so it pages on every token.")
		} else {
			d.say("The driver keeps the rest in system memory, and every token waits for it.")
		}
		if a.Measured > 0 {
			d.say("Decode ran at %s.", speed(a.Measured))
		}
		d.cite(g.found.Line)
		for _, m := range a.setup.Memory {
			if onDevice(g.found.ID)(m) {
				d.cite(m.Line)
			}
		}
		d.Tips = []advice.Tip{advice.Say("Move some of it to the other GPUs with {}.", advice.Set(advice.TensorSplit))}
		if a.memory.known() && !a.memory.fits() {
			d.Tips = a.remedies(a.memory)
		}
		return d, true
	}
	return Diagnosis{}, false
}

// Remote explains a model with layers on other machines.
func (a Assessment) Remote() Diagnosis {
	d := Diagnosis{Title: "Part of the model runs across the network, on " + human.Plural(len(a.remote), "RPC device")}
	if a.Measured > 0 {
		d.Title += ", and decode runs at " + speed(a.Measured)
	}
	d.say("Every token goes to %s in turn, so it waits for the network and for the slowest of them.", human.List(a.remote))
	for _, m := range a.setup.Memory {
		if slices.Contains(a.remote, m.Device) {
			d.cite(m.Line)
		}
	}
	d.Tips = []advice.Tip{
		advice.Say("RPC adds memory, not speed. Use a model that fits this machine, or a wired network."),
		advice.Say("Give the slowest device fewer layers with {}.", advice.Set(advice.TensorSplit)),
	}
	return d
}

// deepContext is the depth from which attention is much of a token's time.
const deepContext = 8192

// Slowness explains a speed far under the range, by the likeliest reason that the log supports.
func (a Assessment) Slowness() (Diagnosis, bool) {
	if _, overcommitted := a.Overcommit(); a.Verdict != Slow || overcommitted || a.offGPU && a.setup.GPULayers < a.setup.Layers {
		return Diagnosis{}, false
	}
	d := Diagnosis{Title: fmt.Sprintf("Decode runs at %s, where %s should give %s", speed(a.Measured), a.theDevice(), a.Range)}
	d.say("%s", a.reading())
	var first gpu
	if len(a.gpus) > 0 {
		first = a.gpus[0]
		d.cite(first.found.Line)
	}
	switch {
	case a.offGPU:
		d.say("Part of the model is in system memory, though all of it would fit.")
		d.Tips = a.remedies(a.memory)
	case a.memory.measured && a.memory.known() && a.memory.needed() > a.memory.free:
		d.say("It allocated %s where %s were free, so some of it may lie in system memory.", mib(a.memory.needed()), mib(a.memory.free))
		d.Tips = a.remedies(a.memory)
	case a.placed.usesHost():
		d.Tips = []advice.Tip{advice.Say("Set {} to the number of physical cores.", advice.Set(advice.Threads)), advice.Say("Check that the machine is not swapping.")}
	case a.setup.FlashAttention == "off" && a.Depth >= deepContext:
		d.say("Flash attention is off, which costs most at a depth like this one.")
		d.Tips = []advice.Tip{advice.Say("Try {}.", advice.Enable(advice.FlashAttention))}
	case first.found.Backend == record.BackendVulkan && a.model.uneven:
		d.say("Vulkan is often slow with BF16 and IQ weights.")
		d.Tips = []advice.Tip{advice.Say("Try a Q8_0 or Q4_K_M file, or the vendor's own backend.")}
	case first.found.Backend == record.BackendVulkan && first.vendor == nvidia:
		d.say("It runs under Vulkan.")
		d.Tips = []advice.Tip{advice.Say("Try the CUDA build.")}
	case a.placed.assumed:
		d.say("The log does not show where the model lies; the usual cause is that part of it is not on the GPU.")
		d.Tips = []advice.Tip{
			advice.Say("Run `ollama ps`, which should say 100% GPU.").For(record.EngineOllama),
			advice.Say("Add the engine's start-up log, which shows how many layers are on the GPU."),
		}
	default:
		d.say("The log shows no cause.")
		d.Tips = []advice.Tip{advice.Say("Check for another program on the GPU, a power limit and heat. A sensor log taken during a reply would show them.")}
	}
	return d, true
}

// reading says what a token reads, and how fast the device can.
func (a Assessment) reading() string {
	loads, _ := a.loads(a.judged(), a.Depth)
	var bytes float64
	for _, l := range loads {
		bytes += l.weights + l.cache
	}
	last := loads[len(loads)-1].device
	text := "Each token reads " + human.Bytes(bytes)
	if a.setup.TensorParallel > 1 {
		text += " on each GPU"
	}
	text += "; the " + last.name + " reads " + last.bandwidth()
	if len(loads) > 1 && a.judged().usesHost() {
		text += ", and system memory " + a.host.bandwidth()
	}
	return text + "."
}

func (d device) bandwidth() string {
	text := human.Count(d.most/gigabyte) + " GB/s"
	if d.least < d.most {
		return human.Count(d.least/gigabyte) + " to " + text
	}
	return text
}
