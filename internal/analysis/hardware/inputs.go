package hardware

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// What the user can tell, or try.
const (
	DeviceInput  view.Input = "device"  // a GPU or a chip, such as "2x RTX 3090", or a bandwidth in GB/s
	ModelInput   view.Input = "model"   // a name with a size and a quantisation
	MemoryInput  view.Input = "memory"  // the system's memory, or its bandwidth in GB/s
	ContextInput view.Input = "context" // tokens, to see whether they would fit
	KVTypeInput  view.Input = "kv-type" // the same, for a type of the KV cache
)

// inputs are the user's values, as far as they can be used, and what other logs tell of the machine.
type inputs struct {
	typed    map[view.Input]string
	mistakes map[view.Input]string

	gpu, memory *device
	gpuCount    int // 0 if not given
	cpuOnly     bool
	model       *model
	context     float64
	kvType      string
	// metered are the GPUs that a sensor's log names.
	metered []record.Device
}

func readInputs(ds *dataset.Dataset) inputs {
	in := typedInputs(ds.View)
	in.metered = meteredGPUs(ds)
	return in
}

func typedInputs(v view.View) inputs {
	in := inputs{typed: v.Inputs, mistakes: map[view.Input]string{}}
	for input, read := range map[view.Input]func(string) string{
		ModelInput: in.readModel, MemoryInput: in.readMemory, ContextInput: in.readContext, KVTypeInput: in.readKVType, DeviceInput: in.readDevice,
	} {
		if text := strings.TrimSpace(v.Inputs[input]); text != "" {
			in.mistakes[input] = read(text)
		}
	}
	if in.cpuOnly && in.memory == nil {
		in.memory = in.gpu
	}
	return in
}

// Mistakes returns a sentence for each of the user's inputs that cannot be used.
func Mistakes(v view.View) []string {
	var sentences []string
	for _, mistake := range typedInputs(v).mistakes {
		if mistake != "" {
			sentences = append(sentences, mistake)
		}
	}
	slices.Sort(sentences)
	return sentences
}

// The bandwidths that a user may type, in GB/s.
const leastBandwidth, mostBandwidth = 5, 50_000

// leastModelNumber is the bare number above which a device of that number is meant, and no bandwidth.
const leastModelNumber = 1000

// typedDevice reads a name or a bandwidth. A bare number is a bandwidth, unless it names a device, as 4090 does.
func typedDevice(text string) (device, bool) {
	number, hasUnit := strings.CutSuffix(strings.ToLower(text), "gb/s")
	bandwidth, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if d, found := findDevice(text, 0); found && !hasUnit && (err != nil || bandwidth > leastModelNumber) {
		return d, true
	}
	d := device{name: human.Count(bandwidth) + " GB/s device", least: bandwidth * gigabyte, most: bandwidth * gigabyte}
	return d, err == nil && bandwidth >= leastBandwidth && bandwidth <= mostBandwidth
}

func (in *inputs) readDevice(text string) (mistake string) {
	const mostGPUs = 64
	name := text
	before, after, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	if n, err := strconv.Atoi(strings.TrimSpace(before)); err == nil && n > 0 && n <= mostGPUs && after != "" {
		in.gpuCount, name = n, strings.TrimSpace(after)
	}
	d, ok := typedDevice(name)
	if !ok {
		return fmt.Sprintf("The device %q is not in the table. Give a name such as RTX 4090 or Apple M3 Pro, or its memory bandwidth, such as 900 GB/s.", text)
	}
	in.gpu, in.cpuOnly = &d, d.vendor == systemMemory
	return ""
}

func (in *inputs) readMemory(text string) (mistake string) {
	d, ok := typedDevice(text)
	if !ok || d.vendor != systemMemory && d.vendor != anyVendor {
		return fmt.Sprintf("The memory %q is not in the table. Give it as in DDR5-6000, 2 channels, or its bandwidth, such as 96 GB/s.", text)
	}
	d.vendor = systemMemory
	in.memory = &d
	return ""
}

func (in *inputs) readModel(text string) (mistake string) {
	m, ok := findModel(text, "", &record.Setup{})
	if !ok {
		return fmt.Sprintf("The name %q does not give a size and a quantisation. Write it as in Llama-3.1-8B-Q4_K_M, Qwen3-30B-A3B-Q8_0 or llama3.1:8b.", text)
	}
	in.model = &m
	return ""
}

func (in *inputs) readContext(text string) (mistake string) {
	const mostTokens = 1e8
	number, thousands := strings.CutSuffix(strings.ToLower(strings.ReplaceAll(text, ",", "")), "k")
	tokens := numberIn(number)
	if thousands {
		tokens *= 1024
	}
	if tokens >= 1 && tokens <= mostTokens {
		in.context = tokens
		return ""
	}
	return fmt.Sprintf("The context %q is not a number of tokens, such as 8192 or 32k.", text)
}

func (in *inputs) readKVType(text string) (mistake string) {
	text = strings.ToLower(text)
	if text != cacheTypes[0] && cacheBits[text] == 0 {
		return fmt.Sprintf("The KV cache type %q is not known. Try %s.", text, human.List(cacheTypes))
	}
	in.kvType = text
	return ""
}

// meteredGPUs returns the GPUs of the first sensor log that names some, such as a pasted nvidia-smi.
func meteredGPUs(ds *dataset.Dataset) []record.Device {
	const looked = 64
	if ds.All.AtMost(record.Sample) == 0 {
		return nil
	}
	for _, system := range ds.Systems() {
		if system.Samples.Len() == 0 {
			continue
		}
		var found []record.Device
		for _, g := range system.Samples.Slice(0, min(system.Samples.Len(), looked)).GroupBy(record.Series.Name(), "name") {
			if name := g.Key[1].String(); g.Key[1].Present() {
				total, _ := g.Rows.At(0).Get("memory.total [MiB]").Num()
				found = append(found, record.Device{Name: name, TotalBytes: total * mebibyte})
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}
