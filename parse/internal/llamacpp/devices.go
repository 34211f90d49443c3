package llamacpp

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// hardware is what a run says of its devices, beside Setup.Devices.
type hardware struct {
	backend      string   // of the numbered devices that are being listed
	used         []string // the ids of the devices that the model was put on
	visionDevice string
	breakdown    []record.Allocation // from the table, for a log that lists no buffers
}

const metalID = "Metal"

func (r *run) addDevice(d record.Device) {
	d.Line = r.now.line
	dialect.AddDevice(&r.setup, d)
}

func (r *run) useDevice(d record.Device) {
	r.addDevice(d)
	if !slices.Contains(r.used, d.ID) && len(r.used) < len(r.setup.Devices) {
		r.used = append(r.used, d.ID)
	}
}

// devicesInUse returns the CPU and the GPUs that the model was put on, else all that were found.
// Each has the id that its buffers have. A device that only its buffers name is among them.
func (r *run) devicesInUse(memory []record.Allocation) []record.Device {
	var inUse record.Setup
	for _, d := range r.setup.Devices {
		isUsed := slices.ContainsFunc(r.used, func(id string) bool { return dialect.SameDevice(id, d.ID) })
		if isUsed || len(r.used) == 0 || d.Backend == record.BackendCPU {
			inUse.Devices = append(inUse.Devices, d)
		}
	}
	for _, a := range memory {
		if !a.OnHost && !strings.HasSuffix(a.Device, "_Split") {
			dialect.AddDevice(&inUse, record.Device{ID: a.Device, Line: a.Line})
		}
	}
	return inUse.Devices
}

// readBackend reads "found 2 ROCm devices:", since ROCm's lines are otherwise those of CUDA.
func readBackend(r *run, _ *message, rest []byte) {
	if found, ok := scan.Cut(rest, "found"); ok {
		_, name := dialect.Word(found)
		r.backend = dialect.BackendOf(string(name))
	}
}

// readNumberedDevice reads "Device 0: NAME, compute capability 8.6, VMM: yes, VRAM: 24124 MiB".
func readNumberedDevice(r *run, _ *message, rest []byte) {
	index, about, _ := bytes.Cut(rest, []byte(":"))
	name, _, ok := bytes.Cut(about, []byte(","))
	if !ok {
		return
	}
	backend := cmp.Or(r.backend, record.BackendCUDA)
	if dialect.Has(about, ", gfx") {
		backend = record.BackendROCm
	}
	r.addDevice(record.Device{ID: backend + string(index), Name: string(name), TotalBytes: dialect.SizeAfter(about, "VRAM:")})
}

// readVulkanDevice reads "ggml_vulkan: 0 = NAME (DRIVER) | uma: 0", and the older "Vulkan0: NAME (DRIVER) | uma: 0".
func readVulkanDevice(r *run, m *message, rest []byte) {
	if scan.HasPrefix(rest, "Found") {
		opening(ignore)(r, m, rest)
		return
	}
	about, features, ok := bytes.Cut(rest, []byte("|"))
	if !ok {
		return
	}
	name := string(about[bytes.IndexAny(about, "=:")+1:])
	if driver := strings.LastIndex(name, " ("); driver > 0 {
		name = name[:driver]
	}
	index := strings.TrimSuffix(string(firstWord(rest)), ":")
	r.addDevice(record.Device{ID: record.BackendVulkan + index, Name: name, Integrated: dialect.Has(features, "uma: 1")})
}

// readMetalName reads "Apple M1 Max", "MTL0 (Apple M4)", or "MTL0", which is no name.
func readMetalName(r *run, m *message, rest []byte) {
	name := between(rest, "(", ")")
	if name == "" && !scan.HasPrefix(rest, "MTL") && !m.line.Unended {
		name = string(rest)
	}
	r.addDevice(record.Device{ID: metalID, Name: name})
}

func readWorkingSet(r *run, _ *message, rest []byte) {
	if size, ok := scan.Size(rest); ok {
		r.addDevice(record.Device{ID: metalID, TotalBytes: size})
	}
}

func readUnifiedMemory(r *run, _ *message, rest []byte) {
	r.addDevice(record.Device{ID: metalID, Integrated: string(rest) == "true"})
}

// readUsedDevice reads "CUDA0 (NAME) (BUS) - 5505 MiB free", where the name may hold brackets.
func readUsedDevice(r *run, _ *message, rest []byte) {
	about, memory, _ := bytes.Cut(rest, []byte(" - "))
	name, _, _ := strings.Cut(between(about, "(", ")"), ") (")
	if strings.Count(name, "(") > strings.Count(name, ")") {
		name += ")"
	}
	free, _ := scan.Size(memory)
	r.useDevice(record.Device{ID: string(firstWord(rest)), Name: name, FreeBytes: free})
}

// readListedDevice reads "- CUDA0 : NAME (16269 MiB, 16013 MiB free)".
func readListedDevice(r *run, _ *message, rest []byte) {
	id := string(bytes.TrimSuffix(firstWord(rest), []byte(":")))
	if !bytes.HasSuffix(rest, []byte("MiB free)")) || id == "BLAS" {
		return
	}
	memory := rest[max(bytes.LastIndexByte(rest, '('), 0):]
	d := record.Device{ID: id, Name: between(rest, ": ", "("), TotalBytes: dialect.SizeAfter(memory, "("), FreeBytes: dialect.SizeAfter(memory, ",")}
	if id == record.BackendCPU {
		r.addDevice(d)
	} else {
		r.useDevice(d)
	}
}
