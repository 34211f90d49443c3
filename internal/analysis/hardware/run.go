package hardware

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

// A run is a model on a machine: all that an estimate rests on.
type run struct {
	setup *record.Setup // never nil
	row   *record.Row   // one of its records, whose columns may hold a benchmark's options; nil if it has none

	gpus   []gpu    // those in use, on this machine
	remote []string // the ids of the devices across a network
	// unknownGPU is the printed name of a GPU that the table lacks.
	unknownGPU string
	host       device
	hostKnown  bool
	cpuOnly    bool // the log, or the user, says that there is no GPU

	model        model
	hasModel     bool
	elementBytes float64 // of the KV cache
}

// A gpu is a device as one start of an engine found it.
type gpu struct {
	device
	found record.Device
	known bool    // the table or the user gave its bandwidth
	share float64 // of the layers that are on GPUs
}

// usualHost stands for the system memory of a desktop, from two channels of DDR4-2666 to two of DDR5-6400.
var usualHost = device{name: "system memory", vendor: systemMemory, least: 43 * gigabyte, most: 102 * gigabyte, shared: true}

// newRun gathers the facts. The setups are all of that log, in order.
func (in inputs) newRun(setup *record.Setup, setups []*record.Setup, row *record.Row) run {
	r := run{setup: setup, row: row, host: usualHost}
	if setup == nil {
		r.setup = &record.Setup{}
	}
	r.findGPUs(in, foundDevices(r.setup, setups))
	if len(r.gpus) > 0 && r.gpus[0].known && r.gpus[0].shared {
		r.host.least, r.host.most = r.gpus[0].least/2, r.gpus[0].most // the CPU may reach only a part of it
	}
	if in.memory != nil {
		r.host, r.hostKnown = *in.memory, true
	}
	r.elementBytes = elementBytes(cmp.Or(r.setup.KeyType, r.option("type_k")), cmp.Or(r.setup.ValueType, r.option("type_v")))
	name := r.setup.Model
	if row != nil {
		name = cmp.Or(row.Text(record.Model), name)
	}
	r.model, r.hasModel = findModel(name, cmp.Or(r.setup.Quant, r.option("dtype")), r.setup)
	if in.model != nil {
		r.model, r.hasModel = *in.model, true
	}
	return r
}

// foundDevices returns a setup's devices. A start that lists none has those of the one before, and one
// that gives only a device's id, as a later load in one process does, has the name that went with that id.
func foundDevices(setup *record.Setup, setups []*record.Setup) []record.Device {
	devices := slices.Clone(setup.Devices)
	isUnnamed := func(d record.Device) bool { return d.Name == "" }
	for i := slices.Index(setups, setup) - 1; i >= 0 && (len(devices) == 0 || slices.ContainsFunc(devices, isUnnamed)); i-- {
		if len(devices) == 0 {
			devices = slices.Clone(setups[i].Devices)
		}
		for _, earlier := range setups[i].Devices {
			if k := slices.IndexFunc(devices, func(d record.Device) bool { return isUnnamed(d) && d.ID == earlier.ID }); k >= 0 {
				devices[k].Name = earlier.Name
			}
		}
	}
	return devices
}

func (r *run) findGPUs(in inputs, found []record.Device) {
	for _, a := range r.setup.Memory {
		if IsRemote(a) && !slices.Contains(r.remote, a.Device) {
			r.remote = append(r.remote, a.Device)
		}
	}
	local := slices.DeleteFunc(slices.Clone(found), func(d record.Device) bool { return d.Backend == record.BackendCPU || d.Backend == record.BackendRPC })
	r.cpuOnly = len(local) == 0 && len(found) > 0 && len(r.remote) == 0 || in.cpuOnly
	if r.cpuOnly {
		return
	}
	if slices.ContainsFunc(local, func(d record.Device) bool { return !d.Integrated }) && len(r.setup.Memory) == 0 {
		local = slices.DeleteFunc(local, func(d record.Device) bool { return d.Integrated }) // engines prefer a card
	}
	if len(local) == 0 {
		local = in.metered
	}
	for _, d := range local {
		g := gpu{found: d}
		g.device, g.known = findDevice(d.Name, d.TotalBytes)
		if d.Name == "" && len(in.metered) > 0 {
			g.device, g.known = findDevice(in.metered[0].Name, in.metered[0].TotalBytes)
		}
		r.gpus = append(r.gpus, g)
	}
	if in.gpu != nil {
		r.choose(*in.gpu, in.gpuCount)
	}
	r.shareLayers()
	if i := slices.IndexFunc(r.gpus, func(g gpu) bool { return !g.known }); i >= 0 {
		r.unknownGPU = r.gpus[i].found.Name
	}
}

// choose puts the user's device in place of the log's. What the log says of its memory stands, unless it is of another device.
func (r *run) choose(chosen device, count int) {
	if count > 0 && count != len(r.gpus) || len(r.gpus) == 0 {
		r.gpus = make([]gpu, max(count, 1))
	}
	for i, g := range r.gpus {
		d := chosen
		if d.vendor == anyVendor {
			d.vendor, d.memory, d.shared = g.vendor, g.memory, g.shared
		} else if g.known && !strings.HasPrefix(d.name, g.name) {
			g.found = record.Device{ID: g.found.ID}
		}
		r.gpus[i] = gpu{device: d, found: g.found, known: true}
	}
}

// shareLayers divides the layers by the weights that each GPU holds, else by its memory, else evenly.
func (r *run) shareLayers() {
	for _, size := range []func(gpu) float64{
		func(g gpu) float64 { return allocated(r.setup, onDevice(g.found.ID), record.UseWeights) },
		func(g gpu) float64 { return g.found.TotalBytes },
		func(gpu) float64 { return 1 },
	} {
		total := 0.0
		for _, g := range r.gpus {
			total += size(g)
		}
		if total == 0 {
			continue
		}
		for i, g := range r.gpus {
			r.gpus[i].share = size(g) / total
		}
		r.gpus = slices.DeleteFunc(r.gpus, func(g gpu) bool { return g.share == 0 })
		return
	}
}

func (r run) hasGPU() bool {
	return len(r.gpus) > 0 && !slices.ContainsFunc(r.gpus, func(g gpu) bool { return !g.known })
}

// free returns the bytes that a GPU had for the model, or 0 if that is not known.
func (g gpu) free() float64 { return cmp.Or(g.found.FreeBytes, g.found.TotalBytes, g.usable()) }

func (r run) engine() string {
	if r.setup.Engine == "" && r.row != nil {
		return r.row.Traits().Engine
	}
	return r.setup.Engine
}

// option returns a benchmark's column, else the setup's option, by any of its names.
func (r run) option(names ...string) string {
	for _, name := range names {
		if r.row != nil && r.row.Get(name).Present() {
			return r.row.Get(name).String()
		}
	}
	o, _ := r.setup.Option(names...)
	return o.Value
}

// IsRemote reports whether a buffer lies on another machine.
func IsRemote(a record.Allocation) bool { return strings.HasPrefix(a.Device, record.BackendRPC) }

func onGPU(a record.Allocation) bool  { return !a.OnHost }
func anywhere(record.Allocation) bool { return true }

func onDevice(id string) func(record.Allocation) bool {
	return func(a record.Allocation) bool { return !a.OnHost && a.Device == id }
}

// allocated adds up the allocations in some place that have one of the uses, or any use if none is given.
func allocated(setup *record.Setup, place func(record.Allocation) bool, uses ...string) float64 {
	var bytes float64
	for _, a := range setup.Memory {
		if place(a) && (len(uses) == 0 && a.Use != record.UseEstimate || slices.Contains(uses, a.Use)) {
			bytes += a.Bytes
		}
	}
	return bytes
}
