package sensors_test

import (
	"fmt"
	"testing"

	"tokscope/internal/model/record"
)

func TestNvidiaSMITable(t *testing.T) {
	table := sample(t, "synthetic-nvidia-smi-table.txt")
	const readings = "name=NVIDIA GeForce RTX 3060, power_w=60, temp_c=55, gpu_util=0.28, memory.total [MiB]=12288, series=GPU 0"
	expect(t, "Mon Nov  9 14:02:07 2026\n"+table, record.Sample, readings+", !time_s")
	expect(t, "Mon Nov  9 14:02:07 2026\n"+table+"Mon Nov  9 14:02:09 2026\n"+table, record.Sample, "time_s=0", "time_s=2")
}

func TestNvidiaSMITableOfAnIntegratedGPU(t *testing.T) {
	expect(t, "| NVIDIA-SMI 580.1   Driver Version: 580.1 |\n|   0  NVIDIA Chip   On  |   0000000A:02:00.0 Off |   N/A |\n| N/A   44C    P0    15W /  N/A  | Not Supported |   3%   Default |\n",
		record.Sample, "name=NVIDIA Chip, power_w=15, temp_c=44, gpu_util=0.03, !memory_bytes")
}

func TestGPUsWithNoIndex(t *testing.T) {
	log := "timestamp, power.draw [W]\n"
	for second := range 3 {
		log += fmt.Sprintf("2026/11/09 14:02:0%[1]d.104, 320.00 W\n2026/11/09 14:02:0%[1]d.190, 20.00 W\n", second)
	}
	first, second := "series=GPU 0, power_w=320", "series=GPU 1, power_w=20"
	expect(t, log, record.Sample, first, second, first, second, first, second)
	expect(t, "name, power.draw [W], temperature.gpu\nBig, 320.00 W, 70\nSmall, 20.00 W, 40\nBig, 320.00 W, 70\n", record.Sample, first, second, first)
}

func TestAMD(t *testing.T) {
	expect(t, sample(t, "synthetic-rocm-smi.csv"), record.Sample, "format=amd-smi, power_w=291, temp_c=61, gpu_util=0.99, memory_bytes=20132659200", "power_w=292")
	expect(t, sample(t, "synthetic-amd-smi.txt"), record.Sample,
		"series=GPU 0, power_w=300, temp_c=81, clock_mhz=2480, gpu_util=0.99, memory_bytes=20830591386", "series=GPU 1, power_w=20", "time_s=1, window_s=1", "series=GPU 1")
	expect(t, `======= ROCm System Management Interface =======
================= Concise Info =================
Device  Node  IDs              Temp    Power   Partitions          SCLK     MCLK     Fan  Perf  PwrCap  VRAM%  GPU%
              (DID,     GUID)  (Edge)  (Avg)   (Mem, Compute, ID)
================================================
0       1     0x1234,   11111  66.0°C  250.0W  N/A, N/A, 0         2900Mhz  1200Mhz  60%  auto  300.0W  80%    97%
1       2     0x1234,   22222  41.0°C  N/A     N/A, N/A, 0         None     1200Mhz  0%   auto  300.0W  0%     0%
================================================
`, record.Sample, "temp_c=66, power_w=250, clock_mhz=2900, gpu_util=0.97", "series=GPU 1, temp_c=41, !power_w, !clock_mhz")
	expect(t, "GPU[0]\t\t: Temperature (Sensor edge) (C): 52.0\nGPU[1]\t\t: Temperature (Sensor edge) (C): 40.0\nGPU[0]\t\t: GPU use (%): 90\n",
		record.Sample, "temp_c=52, gpu_util=0.9", "series=GPU 1, temp_c=40")
	expect(t, `{"card1": {"GPU use (%)": "75", "sclk clock speed:": "(2100Mhz)"}}`, record.Sample, "series=GPU 1, gpu_util=0.75, clock_mhz=2100")
}

func TestTegrastats(t *testing.T) {
	expect(t, sample(t, "synthetic-tegrastats.log"), record.Sample, "power_w=17, clock_mhz=1012, time_s=0", "window_s=1", "power_w=21, temp_c=60.5, gpu_util=0.99", "time_s=3")
	const start = "RAM 900/3964MB (lfb 20x4MB) SWAP 0/1982MB (cached 0MB) GR3D_FREQ 5% "
	expect(t, start+"GPU@-256C VDD_GPU_SOC 9000mW/1mW VDD_CPU_CV 2000mW/1mW VIN_SYS_5V0 4000mW/1mW VDDQ_VDD2_1V8AO 800mW/1mW\n", record.Sample, "power_w=15, !temp_c")
	expect(t, start+"POM_5V_IN 3400/3000 POM_5V_GPU 450/400\n", record.Sample, "power_w=3.4")
}

func TestCodeCarbon(t *testing.T) {
	expect(t, sample(t, "synthetic-codecarbon.csv"), record.Summary, "energy_j=72000, power_w=200, window_s=360, meter=CodeCarbon", "energy_j=180000", "power_w=300")
}
