package llamacpp

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const (
	maxDevices     = 64
	maxAllocations = 256
)

// hardware is the devices that a run names.
type hardware struct {
	found, used  []device // what the backends saw, and what the model was put on
	cpu          string
	visionDevice string
	breakdown    []record.Allocation // from the table, for a log that lists no buffers
}

type device struct{ id, name string }

func addDevice(list *[]device, id, name string) {
	if name != "" && len(*list) < maxDevices && !slices.ContainsFunc(*list, func(d device) bool { return d.id == id }) {
		*list = append(*list, device{id, strings.Join(strings.Fields(name), " ")})
	}
}

// deviceNames lists the GPUs, with a count for those of one kind, or else names the CPU.
func (h *hardware) deviceNames() string {
	devices := h.used
	if len(devices) == 0 {
		devices = h.found
	}
	var names []string
	counts := map[string]int{}
	for _, d := range devices {
		if counts[d.name]++; counts[d.name] == 1 {
			names = append(names, d.name)
		}
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] = strconv.Itoa(counts[name]) + " × " + name
		}
	}
	return cmp.Or(strings.Join(names, ", "), h.cpu)
}

// readNumberedDevice reads "Device 0: NAME, compute capability 8.6".
func readNumberedDevice(r *run, _ *message, rest []byte) {
	id, about, _ := bytes.Cut(rest, []byte(":"))
	if name, _, ok := bytes.Cut(about, []byte(",")); ok {
		addDevice(&r.found, string(id), string(name))
	}
}

// readVulkanDevice reads "ggml_vulkan: 0 = NAME (DRIVER) | uma: 0", and the older "Vulkan0: NAME (DRIVER) | uma: 0".
func readVulkanDevice(r *run, m *message, rest []byte) {
	if scan.HasPrefix(rest, "Found") {
		opening(ignore)(r, m, rest)
	} else if about, _, ok := bytes.Cut(rest, []byte("|")); ok {
		name := string(about[bytes.IndexAny(about, "=:")+1:])
		if driver := strings.LastIndex(name, " ("); driver > 0 {
			name = name[:driver]
		}
		addDevice(&r.found, strings.TrimSuffix(string(firstWord(rest)), ":"), name)
	}
}

func readDeviceName(r *run, m *message, rest []byte) {
	if name := between(rest, "(", ")"); name != "" {
		addDevice(&r.found, "0", name)
	} else if !scan.HasPrefix(rest, "MTL") && !m.line.Unended {
		addDevice(&r.found, "0", string(rest))
	}
}

// readUsedDevice reads "CUDA0 (NAME) (BUS) - 5505 MiB free", where the name may hold brackets.
func readUsedDevice(r *run, _ *message, rest []byte) {
	about, _, _ := bytes.Cut(rest, []byte(" - "))
	name, _, _ := strings.Cut(between(about, "(", ")"), ") (")
	if strings.Count(name, "(") > strings.Count(name, ")") {
		name += ")"
	}
	addDevice(&r.used, string(firstWord(rest)), name)
}

// readListedDevice reads "- CUDA0 : NAME (16269 MiB, 16013 MiB free)".
func readListedDevice(r *run, _ *message, rest []byte) {
	if !bytes.HasSuffix(rest, []byte("MiB free)")) {
		return
	}
	switch id, name := string(bytes.TrimSuffix(firstWord(rest), []byte(":"))), between(rest, ":", "("); id {
	case "BLAS":
	case "CPU":
		r.cpu = strings.Join(strings.Fields(name), " ")
	default:
		addDevice(&r.used, id, name)
	}
}

func onHost(device string) bool {
	return strings.HasPrefix(device, "CPU") || strings.HasSuffix(device, "Host") || device == "AMX" || device == "BLAS"
}

// bufferUses names the buffers by the word before "buffer size". Older builds give weights no word.
var bufferUses = map[string]string{"": "weights", "model": "weights", "KV": "KV cache", "RS": "recurrent state", "compute": "compute", "output": "output"}

// readBuffer reads "DEVICE [KIND] buffer size = N MiB".
func (r *run) readBuffer(m *message) {
	head, rest, found := bytes.Cut(m.body, []byte(" buffer size"))
	rest, ok := scan.Cut(rest, "=")
	size, n := scan.Measure(rest)
	if !found || !ok || n == 0 || !has(rest[n:], "M") {
		return
	}
	device, kind, _ := strings.Cut(string(head), " ")
	use, ok := bufferUses[strings.TrimSpace(kind)]
	if !ok {
		return
	}
	// A compute buffer is printed again when it is resized. The others come in parts.
	parts := use != "compute" && use != "output"
	switch {
	case string(m.function) == "alloc_compute_meta" || scan.HasPrefix(m.function, "clip_"):
		use = "vision " + use
	case r.secondary && use == "weights":
		use = "draft model"
	case r.secondary:
		use, parts = "draft "+use, false
	}
	allocate(&r.setup.Memory, device, use, size, parts)
}

func readVisionSize(r *run, _ *message, rest []byte) {
	if size, n := scan.Measure(rest); n > 0 && has(rest[n:], "M") && r.visionDevice != "" {
		allocate(&r.setup.Memory, r.visionDevice, "vision model", size, false)
	}
}

// readBreakdown reads "| - CUDA0 (NAME) | total = free + (self = model + context + compute) + rest |".
func readBreakdown(r *run, _ *message, rest []byte) {
	_, sums, _ := bytes.Cut(rest, []byte("|"))
	if !bytes.HasSuffix(sums, []byte("|")) {
		return
	}
	sums = sums[bytes.LastIndexByte(sums, '=')+1:]
	for _, use := range []string{"weights", "KV cache", "compute"} {
		size, _ := scan.Int(scan.SkipSpace(sums))
		allocate(&r.breakdown, string(firstWord(rest)), use, float64(size), false)
		_, sums, _ = bytes.Cut(sums, []byte("+"))
	}
}

func allocate(list *[]record.Allocation, device, use string, mebibytes float64, add bool) {
	if !onHost(device) {
		device = strings.TrimSuffix(device, "_Mapped") // a GPU that shares the file's pages
	}
	size := math.Round(mebibytes * dialect.MiB)
	if size <= 0 || size > 1e18 {
		return
	}
	switch i := slices.IndexFunc(*list, func(a record.Allocation) bool { return a.Device == device && a.Use == use }); {
	case i >= 0 && add:
		(*list)[i].Bytes += size
	case i >= 0:
		(*list)[i].Bytes = size
	case len(*list) < maxAllocations:
		*list = append(*list, record.Allocation{Device: device, OnHost: onHost(device), Use: use, Bytes: size})
	}
}
