package findings

import (
	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/record"
)

// remedyTips returns the changes of options that mend a fault, for this engine as it was started.
func remedyTips(root record.Fault, clues record.Clues, target advice.Target) []advice.Tip {
	switch {
	case root.Remedy == record.FreeGPUMemory:
		return gpuMemoryTips(root, clues, target)
	case root.Remedy == record.FitContext, root.Remedy == record.LowerContext:
		return []advice.Tip{
			advice.Say("Shorten the context with {}.", advice.Lower(advice.Context).ToNumber(root.Offered.Value)),
			advice.Say("To keep the full length, raise {} or use a smaller quantisation.", advice.Raise(advice.MemoryFraction)).If(root.Remedy == record.FitContext),
		}
	case root.Cause == record.Crash && clues.Has(record.InFlashAttention) && advice.IsLlamaCpp(target.Engine):
		off := advice.Set(advice.FlashAttention).To("off")
		if target.Engine == record.EngineOllama {
			off = off.To("0")
		}
		return []advice.Tip{advice.Say("To avoid that kernel, turn flash attention off with {}.", off)}
	}
	return remedies[root.Remedy]
}

var remedies = map[record.Remedy][]advice.Tip{
	record.FreeSystemMemory: {
		advice.Say("Close other programs, give the container more memory, or use a smaller model."),
		advice.Say("A lower {} needs less too.", advice.Lower(advice.Context)),
	},
	record.ShareGPU: {
		advice.Say("Stop them; `nvidia-smi` lists them."),
		advice.Say("To share the GPU with them, lower {}.", advice.Lower(advice.MemoryFraction)),
	},
	record.GrowKVCache: {
		advice.Say("Raise {}.", advice.Raise(advice.MemoryFraction)),
		advice.Say("If the weights nearly fill the GPU, use a smaller quantisation or more GPUs."),
	},
	record.GrowStateCache: {
		advice.Say("Lower {}.", advice.Lower(advice.Parallel)),
		advice.Say("Or raise {}.", advice.Raise(advice.MemoryFraction)),
	},
	record.ShortenRequest: {
		advice.Say("Send a shorter prompt."),
		advice.Say("If the model allows a longer context, raise {}.", advice.Raise(advice.Context)),
		advice.Say("With {} the server cuts such prompts instead.", advice.Enable(advice.AutoTruncate)),
	},
	record.GrowBatch:              {advice.Say("Send a shorter input."), advice.Say("Or raise {}, and the batch size with it.", advice.Raise(advice.MicroBatch))},
	record.BuildForGPU:            {advice.Say("If you build it yourself, name every installed GPU in {}.", advice.Set(advice.CUDAArchitectures))},
	record.OverrideGFXVersion:     {advice.Say("Setting {} to a close, supported GPU may work.", advice.Set(advice.GFXVersion))},
	record.UseFloat16:             {advice.Say("Start it with {}.", advice.Set(advice.DataType).To("float16"))},
	record.ChangeAttentionBackend: {advice.Say("If it is an attention kernel, choose another {}.", advice.Set(advice.AttentionBackend))},
	record.LocateGPUFault: {
		advice.Say("With {} the stack trace shows the kernel at fault.", advice.Enable(advice.LaunchBlocking)).For(record.EngineVLLM, record.EngineSGLang),
	},
	record.TrustRemoteCode:      {advice.Say("If you trust the model's authors, start it with {}.", advice.Enable(advice.TrustRemoteCode))},
	record.GoOnline:             {advice.Say("Or unset {}.", advice.Remove(advice.HubOffline))},
	record.LogIn:                {advice.Say("Then give your access token in {}.", advice.Set(advice.HubToken))},
	record.SetChatTemplate:      {advice.Say("Or give a template with {}.", advice.Set(advice.ChatTemplate))},
	record.LoadProjector:        {advice.Say("A vision model also needs its projector, given with {}.", advice.Set(advice.Projector))},
	record.DropQuantization:     {advice.Say("Leave out {}: the engine takes it from the model.", advice.Remove(advice.Quantization))},
	record.DropKVQuantization:   {advice.Say("Leave out {}.", advice.Remove(advice.KVCacheType))},
	record.EnableFlashAttention: {advice.Say("Leave the KV cache unquantised."), advice.Say("Or, if the backend has it, use {}.", advice.Enable(advice.FlashAttention))},
	record.LowerTensorParallel:  {advice.Say("Choose a lower {}.", advice.Lower(advice.TensorParallel))},
	record.ChangePort:           {advice.Say("Another port is set with {}.", advice.Set(advice.Port))},
	record.SpawnWorkers: {
		advice.Say("Do not use CUDA in the script before it creates the engine."),
		advice.Say("Or set {}.", advice.Enable(advice.WorkerStart)),
	},
	record.DebugNCCL:        {advice.Say("Run it again with {} to see the reason.", advice.Enable(advice.NCCLDebug))},
	record.RaiseRayTimeout:  {advice.Say("If steps are only slow, raise {}.", advice.Raise(advice.RayTimeout))},
	record.RaiseWatchdog:    {advice.Say("If steps are only slow, raise {}.", advice.Raise(advice.Watchdog))},
	record.RaiseLoadTimeout: {advice.Say("To wait longer, raise {}.", advice.Raise(advice.LoadTimeout))},
	record.UseContextOption: {advice.Say("The context length is set with {}.", advice.Set(advice.Context))},
}

// stoppedFit reports whether a count of layers that the user gave kept llama.cpp from fitting the model to memory.
func stoppedFit(u *record.Setup) bool { return u != nil && u.Fit.StoppedBy == "n_gpu_layers" }

func hasPipelineCopies(u *record.Setup, clues record.Clues) bool {
	return u != nil && u.PipelineCopies > 1 && clues.Has(record.InComputeBuffer)
}

// gpuMemoryTips names only what shrinks the allocation that failed, or makes room for it.
func gpuMemoryTips(root record.Fault, clues record.Clues, target advice.Target) []advice.Tip {
	reservesMemory := target.Engine == record.EngineVLLM || target.Engine == record.EngineSGLang
	switch {
	case stoppedFit(target.Setup):
		return []advice.Tip{
			advice.Say("Leave out {}, so that the engine fits the model to the free memory.", advice.Remove(advice.GPULayers)),
			advice.Say("To keep every layer on the GPU, lower {}.", advice.Lower(advice.Context), advice.Lower(advice.MicroBatch)),
		}
	case hasPipelineCopies(target.Setup, clues):
		return []advice.Tip{
			advice.Say("Build it with {}.", advice.Lower(advice.PipelineCopies).To("1")),
			advice.Say("A lower {} shrinks that buffer too.", advice.Lower(advice.MicroBatch)),
		}
	case clues.Has(record.InSamplerWarmUp):
		return []advice.Tip{advice.Say("Lower {}.", advice.Lower(advice.Parallel), advice.Lower(advice.MemoryFraction))}
	case clues.Has(record.InGraphCapture):
		return []advice.Tip{
			advice.Say("Leave room for the graphs: lower {}.", advice.Lower(advice.MemoryFraction), advice.Lower(advice.GraphBatch)),
			advice.Say("With {} it runs without them, more slowly.", advice.Enable(advice.Eager)),
		}
	case clues.Has(record.InKVCache) && !reservesMemory:
		return []advice.Tip{
			advice.Say("Use a shorter context."),
			advice.Say("Lower {}.", advice.Lower(advice.Context)),
			advice.Say("{} halves the cache.", advice.Enable(advice.KVCacheType)),
		}
	case clues.Has(record.InWeights):
		return []advice.Tip{
			advice.Say("Use a smaller quantisation of the model, or free the GPU of other programs."),
			advice.Say("Or keep a part of it on the CPU: lower {}.", advice.Lower(advice.GPULayers)),
			advice.Say("With more GPUs, raise {}.", advice.Raise(advice.TensorParallel)),
		}
	case reservesMemory && root.Stage == record.InStartUp && !clues.Has(record.InKVCache):
		return []advice.Tip{
			advice.Say("Lower {}.", advice.Lower(advice.Context), advice.Lower(advice.MicroBatch), advice.Lower(advice.Parallel)),
			advice.Say("If the weights nearly fill the GPU, use a smaller quantisation or more GPUs."),
		}
	case reservesMemory:
		return []advice.Tip{advice.Say("Leave more memory outside the KV cache: lower {}.", advice.Lower(advice.MemoryFraction), advice.Lower(advice.MicroBatch))}
	}
	return []advice.Tip{
		advice.Say("Lower {}.", advice.Lower(advice.Context), advice.Lower(advice.MicroBatch), advice.Lower(advice.GPULayers)),
		advice.Say("A shorter context or a smaller quantisation needs less memory, and other programs on the GPU take some."),
	}
}

// unknownErrorTips are for an error that no signature has a fix for.
func unknownErrorTips(engine string, isEngines bool) []advice.Tip {
	if !isEngines {
		return []advice.Tip{advice.Say("tokscope does not know this error. Search for its message in the program's issue tracker.")}
	}
	return []advice.Tip{advice.Say(withEngine("Update {engine}. If the newest build fails too, report it with these lines and the command.", engine))}
}

// startTips say where to look when a start stops at a step.
func startTips(step record.Step) []advice.Tip {
	return []advice.Tip{
		advice.Say("If it is still running, wait: this step can take minutes, and longest the first time.").If(step != record.ConnectingRanks),
		advice.Say("Check the network and the free disk space.").If(step == record.Downloading),
		advice.Say("Run it again with {} to see which rank does not answer.", advice.Enable(advice.NCCLDebug)).If(step == record.ConnectingRanks),
		advice.Say("If it hangs, try {}.", advice.Enable(advice.Eager)).If(step == record.CapturingGraphs || step == record.Compiling),
		advice.Say("If the process is gone, look for \"Out of memory\" in `dmesg`."),
	}
}
