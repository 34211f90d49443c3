package llamacpp_test

import (
	"strings"
	"testing"

	"tokscope/parse/internal/dialect/dialecttest"
)

var expectSetups = dialecttest.ExpectSetups

func TestSetup(t *testing.T) {
	expectSetups(t, sample(t, "server-b5649-spec-draft.log"),
		"Line=1; Engine=llama.cpp; Build=b129; Model=tiny; Quant=F16; DraftModel=draft; Context=4096; TrainedContext=8192; Slots=1; "+
			"Batch=2048; MicroBatch=512; Threads=1; Cores=2; KeyType=f16; ValueType=f16; FlashAttention=off; GraphSplits=66; Step=ready; "+
			"Shape.Architecture=llama; Shape.Blocks=4; Shape.KVHeads=2; Shape.KeyWidth=128; Shape.Parameters=4.12e+06; --ctx-size=4096; "+
			"Memory=CPU_Mapped weights 7.86 MiB, CPU KV cache 8.00 MiB, CPU compute 42.01 MiB, "+
			"CPU_Mapped draft model 2.23 MiB, CPU draft KV cache 2.00 MiB, CPU draft compute 42.01 MiB")
}

const gpuStart = `$ GGML_CUDA_NO_PINNED=1 llama-server -m heron.gguf -ngl 99 \
    -c 0 --api-key secret
ggml_cuda_init: found 2 ROCm devices:
  Device 0: Example GPU, gfx1100 (0x1100), VMM: no, Wave Size: 32, VRAM: 24000 MiB
  Device 1: Example iGPU, gfx1036 (0x1036), VMM: no, Wave Size: 32
srv    load_model: loading model 'heron.gguf'
common_params_fit_impl: projected to use 30000 MiB of device memory vs. 23000 MiB of free device memory
common_fit_params: failed to fit params to free device memory: n_gpu_layers already set by user to 99, abort
llama_model_load_from_file_impl: using device ROCm0 (Example GPU) (0000:03:00.0) - 23000 MiB free
llama_model_load_from_file_impl: using device RPC0 (192.0.2.7:50052) (unknown id) - 8000 MiB free
llama_model_loader: loaded meta data with 30 key-value pairs and 700 tensors from heron.gguf (version GGUF V3 (latest))
llama_model_loader: - kv   0:                       general.architecture str              = heronmoe
llama_model_loader: - kv   1:      heronmoe.expert_feed_forward_length u32              = 768
llama_model_loader: - kv   2:      heronmoe.vision.block_count u32              = 27
print_info: n_layer = 4
print_info: n_embd_k_gqa = [512, 0, 512, 1024]
print_info: n_expert = 128
print_info: model params = 30.50 B
load_tensors: ROCm0 model buffer size = 100.00 MiB
load_tensors: RPC0[192.0.2.7:50052] model buffer size = 50.00 MiB
llama_context: constructing llama_context
llama_context: n_ctx = 8192
llama_kv_cache: size = 2.00 MiB ( 4096 cells, 1 layers, 2/2 seqs), K (f16): 1.00 MiB, V (f16): 1.00 MiB
llama_kv_cache_iswa: creating     SWA KV cache, size = 512 cells
llama_kv_cache: size = 1.00 MiB ( 512 cells, 3 layers, 2/2 seqs), K (f16): 0.50 MiB, V (f16): 0.50 MiB
llama_context: pipeline parallelism enabled (n_copies=4)
resolve_fused_ops: Flash Attention enabled
`

func TestStartUpFacts(t *testing.T) {
	expectSetups(t, gpuStart,
		"--n-gpu-layers=99!; --ctx-size=0!; --GGML_CUDA_NO_PINNED=1!; --api-key=; Fit={8 3.145728e+10 2.4117248e+10 false n_gpu_layers}; "+
			"Devices=ROCm0 (Example GPU) ROCm 23000/24000 MiB, RPC0[192.0.2.7:50052] (192.0.2.7:50052) RPC 8000/0 MiB; "+
			"Shape.Blocks=4; Shape.KeyWidth=512; Shape.Experts=128; Shape.ExpertFeedForward=768; Shape.Parameters=3.05e+10; "+
			"KVCaches=[{2.097152e+06 8192 1 false 23} {1.048576e+06 1024 3 true 25}]; PipelineCopies=4; CopiesLine=26; FlashAttention=on; "+
			"Step=allocating the KV cache")
	loading, _, _ := strings.Cut(gpuStart, "llama_context:")
	expectSetups(t, loading, "Step=loading the weights; StepLine=20")
	expectSetups(t, gpuStart+"/src/ggml-cuda.cu:102: ROCm error\n", "Step=allocating the KV cache")
	expectSetups(t, gpuStart+"main: model loaded\n", "Step=ready")
}

func TestMetalsWorkingSetIsItsMemory(t *testing.T) {
	expectSetups(t, "llm_load_tensors: Metal buffer size = 44000.00 MiB\nggml_metal_init: GPU name:   Apple M1 Max\n"+
		"ggml_metal_init: recommendedMaxWorkingSetSize  = 51539.61 MB\n", "Devices=Metal (Apple M1 Max) Metal 0/49152 MiB")
}

func TestABenchmarkRowDescribesItsModel(t *testing.T) {
	const table = "ggml_cuda_init: found 1 CUDA devices:\n  Device 0: Example GPU, compute capability 8.6, VMM: yes\n" +
		"| model | size | params | backend | ngl | test | t/s |\n|---|---|---|---|---|---|---|\n" +
		"| heronmoe 30B.A3B Q4_K - Medium | 16.00 GiB | 30.50 B | CUDA | 99 | tg128 | 100.00 ± 1.00 |\n"
	expectSetups(t, table, "Devices=CUDA0 (Example GPU) CUDA 0/0 MiB; Shape.SizeLabel=30B.A3B; Shape.FileBytes=1.7179869184e+10; Step=ready")
}

func TestAQuietLogIsNoUnfinishedStart(t *testing.T) {
	expectSetups(t, sample(t, "server-b9222-flags-lv2.log"), "Step=")
}
