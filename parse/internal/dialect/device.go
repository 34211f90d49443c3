package dialect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/record"
)

const maxDevices = 64

var backendsByPrefix = []struct{ prefix, backend string }{
	{"cpu", record.BackendCPU}, {"cuda", record.BackendCUDA}, {"rocm", record.BackendROCm}, {"vulkan", record.BackendVulkan},
	{"metal", record.BackendMetal}, {"mtl", record.BackendMetal}, {"sycl", record.BackendSYCL}, {"rpc", record.BackendRPC},
}

// BackendOf returns the backend that a device's id or a library's name begins with, or "".
func BackendOf(id string) string {
	id = strings.ToLower(id)
	for _, b := range backendsByPrefix {
		if strings.HasPrefix(id, b.prefix) {
			return b.backend
		}
	}
	return ""
}

// SameDevice reports whether two ids name one device. Metal's one GPU is Metal or MTL0, and
// the buffers of RPC0 are those of RPC0[host:port].
func SameDevice(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+"[") || strings.HasPrefix(b, a+"[") ||
		BackendOf(a) == record.BackendMetal && BackendOf(b) == record.BackendMetal
}

// AddDevice notes a device, or adds to what is known of it. The first figure for its free memory
// stands, since later ones may count the model.
func AddDevice(s *record.Setup, d record.Device) {
	d.Name = strings.Join(strings.Fields(d.Name), " ")
	d.Backend = cmp.Or(d.Backend, BackendOf(d.ID))
	i := slices.IndexFunc(s.Devices, func(known record.Device) bool { return SameDevice(known.ID, d.ID) })
	if i < 0 {
		if len(s.Devices) < maxDevices {
			s.Devices = append(s.Devices, d)
		}
		return
	}
	known := &s.Devices[i]
	if known.FreeBytes == 0 && d.FreeBytes > 0 || known.FreeBytes+known.TotalBytes == 0 && d.TotalBytes > 0 {
		known.Line = d.Line
	}
	known.ID = d.ID
	known.Name = cmp.Or(known.Name, d.Name)
	known.TotalBytes = cmp.Or(known.TotalBytes, d.TotalBytes)
	known.FreeBytes = cmp.Or(known.FreeBytes, d.FreeBytes)
	known.Integrated = known.Integrated || d.Integrated
}

// DeviceNames lists the GPUs, with a count for those of one kind, or else names the CPU.
func DeviceNames(devices []record.Device) string {
	var names []string
	var cpu string
	counts := map[string]int{}
	for _, d := range devices {
		switch {
		case d.Backend == record.BackendCPU:
			cpu = d.Name
		case d.Name != "":
			counts[d.Name]++
			if counts[d.Name] == 1 {
				names = append(names, d.Name)
			}
		}
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] = strconv.Itoa(counts[name]) + " × " + name
		}
	}
	return cmp.Or(strings.Join(names, ", "), cpu)
}
