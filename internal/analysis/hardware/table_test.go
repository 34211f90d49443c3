package hardware

import (
	"math"
	"testing"

	"tokscope/internal/model/record"
)

func TestDevicesAreFoundByTheNamesThatEnginesPrint(t *testing.T) {
	for _, c := range []struct {
		printed     string
		totalGiB    float64
		least, most float64 // 0 for no device
	}{
		{"NVIDIA GeForce RTX 4070 Ti SUPER", 0, 672, 672},
		{"rtx4070ti", 0, 504, 504},
		{"NVIDIA GeForce RTX 4090 Laptop GPU", 0, 576, 576},
		{"NVIDIA GeForce RTX 3060", 0, 240, 360},
		{"NVIDIA GeForce RTX 3060", 11.6, 360, 360},
		{"NVIDIA A100-SXM4-80GB", 0, 2039, 2039},
		{"NVIDIA H100 80GB HBM3", 0, 3350, 3350},
		{"Tesla V100-PCIE-32GB", 0, 900, 900},
		{"NVIDIA RTX 6000 Ada Generation", 0, 960, 960},
		{"Quadro RTX 6000", 0, 672, 672},
		{"NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition", 0, 1792, 1792},
		{"AMD Radeon RX 7900 XTX (RADV NAVI31)", 0, 960, 960},
		{"AMD Radeon Graphics (RADV GFX1151)", 0, 256, 256},
		{"Intel(R) Arc(TM) B580 Graphics", 0, 456, 456},
		{"Apple M4 Max", 0, 410, 546},
		{"Apple M4 Max", 27, 410, 410},
		{"Apple M4 Max", 36, 546, 546},
		{"DDR5-6000, 2 channels", 0, 96, 96},
		{"AMD Radeon Graphics", 0, 0, 0},
		{"NVIDIA GeForce RTX 2070 with Max-Q Design", 0, 0, 0},
		{"NVIDIA RTX A4000 Laptop GPU", 0, 0, 0},
		{"Apple M4 Ultra", 0, 0, 0},
	} {
		if d, _ := findDevice(c.printed, c.totalGiB*gibibyte); d.least != c.least*gigabyte || d.most != c.most*gigabyte {
			t.Errorf("%s: got %+v", c.printed, d)
		}
	}
}

func TestEveryDeviceIsFoundByItsOwnName(t *testing.T) {
	for _, want := range devices() {
		got, _ := findDevice(want.name, 0)
		if _, fitted := vendorConstants[want.vendor]; got.name != want.name || got.most <= 0 || !fitted {
			t.Errorf("%s: got %+v", want.name, got)
		}
	}
}

func TestEveryFamilyIsFoundByItsOwnName(t *testing.T) {
	for _, f := range families() {
		name := f.names[0] + "-" + f.sizes[0]
		if got, ok := familyByName(parseName(name)); !ok || got != f.geometry || f.experts+f.lookedUp >= f.parameters {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestModelsAreSizedFromTheirNames(t *testing.T) {
	for _, c := range []struct {
		name           string
		fileGB, readGB float64 // 0 for no model
	}{
		{"Llama-3.1-8B-Q4_K_M", 4.92, 4.6},
		{"llama3.1:8b", 4.92, 4.6},
		{"llama3.1:8b-instruct-q8_0", 8.53, 8},
		{"Qwen3-30B-A3B-Q8_0", 32.4, 3.2},
		{"gpt-oss-20b-F16", 13.8, 3.7},
		{"Qwen3.9-8B-Q8_0", 8.5, 8.5},
		{"wren-10B-4bit", 5.6, 5.6},
		{"Llama-3.1-8B", 0, 0},
		{"wren-moe-40B-Q8_0", 0, 0},
		{"model.gguf", 0, 0},
	} {
		m, ok := findModel(c.name, "", &record.Setup{})
		read := m.activeBytes()
		if ok != (c.fileGB > 0) || ok && (math.Abs(m.bytes/gigabyte/c.fileGB-1) > 0.02 || math.Abs(read/gigabyte/c.readGB-1) > 0.03) {
			t.Errorf("%s: a file of %.3g bytes, of which %.3g are read", c.name, m.bytes, read)
		}
	}
}
