package failure

import "tokscope/internal/model/record"

const (
	updateForModel = "Update {engine}. If the newest build fails too, the model is not supported yet, or was converted for a fork."
	downloadAgain  = "Download the model again, and compare its size and checksum with the source's."
	convertAgain   = "Update {engine}. If that does not help, download the model again or convert it with the current script."
)

var unsupportedModel = []signature{
	{
		phrases: phrases{"unknown model architecture:", "unsupported model architecture:", "unsupported architecture \"", "unsupported architecture: "},
		stage:   record.InStartUp, summary: "This build of {engine} does not know the architecture {name}.", fix: updateForModel,
	},
	{
		phrases: phrases{"are not supported for now"}, stage: record.InStartUp, nameAfter: "architectures",
		summary: "This build of {engine} does not know the architecture {name}.", fix: updateForModel,
	},
	{
		phrases: phrases{"unsupported architectures:"}, stage: record.InStartUp,
		summary: "This build of {engine} does not know the architecture {name}.", fix: updateForModel,
	},
	{
		phrases: phrases{"Transformers does not recognize this architecture"}, stage: record.InStartUp, nameAfter: "has model type",
		summary: "The installed Transformers does not know the model type {name}.", fix: "Update {engine} and the transformers package.",
	},
	{
		phrases: phrases{"model type "}, with: phrases{" not supported"}, vague: true, stage: record.InStartUp,
		summary: "This build of {engine} does not know the model type {name}.", fix: updateForModel,
	},
	{
		phrases: phrases{"no module named 'mlx_lm.models.", "no module named 'mlx_vlm.models."}, stage: record.InStartUp,
		summary: "This build of {engine} does not know the model type {name}.", fix: updateForModel,
	},
	{
		phrases: phrases{"unknown pre-tokenizer type:", "unknown tokenizer:"}, stage: record.InStartUp,
		summary: "This build of {engine} does not know the model's tokenizer, {name}.", fix: updateForModel,
	},
	{
		phrases: phrases{"unknown projector type:"}, stage: record.InStartUp,
		summary: "This build of {engine} does not know the vision projector {name}.", fix: updateForModel,
	},
	{
		phrases: phrases{"has invalid ggml type", "unknown quantization method", "not a valid GGMLQuantizationType", "unknown quantization type", "Error: unknown data type: ", "unsupported tensor type"},
		stage:   record.InStartUp, summary: "This build of {engine} does not know the model's quantisation.",
		fix: "Update {engine}, or choose another quantisation of the model. Some are made for a fork.",
	},
	{
		phrases: phrases{
			"unknown model architecture", "unsupported model architecture", "not supported by your version of Ollama", "requires a newer version of Ollama",
			"has no vLLM implementation", "has no SGlang implementation", "has no SGLang implementation", "unrecognized configuration class",
			"no LM Runtime found for model format", "BPE pre-tokenizer was not recognized", "is not compatible with vLLM",
		},
		stage: record.InStartUp, summary: "This build of {engine} does not support the model.", fix: updateForModel,
	},
	{
		phrases: phrases{"may be incompatible with your version of Ollama", "no longer compatible with your version of Ollama"}, rank: record.Symptom,
		stage: record.InStartUp, summary: "The model does not suit this version of Ollama.", fix: "Update Ollama, and pull the model again.",
	},
	{
		phrases: phrases{"is not a multimodal model", "image input is not supported", "does not support images", "missing data required for image input"},
		stage:   record.InRequest, summary: "The request has an image or other media, and the model as loaded takes only text.",
		fix: "Send only text, or load a multimodal model.", remedy: record.LoadProjector,
	},
	{
		phrases: phrases{
			"does not support tools", "does not support thinking", "does not support chat", "does not support generate",
			"does not support embeddings", "does not support Embeddings API", "does not support Chat Completions API",
		},
		vague: true, stage: record.InRequest, fix: "Choose a model that can, or leave that out of the request.",
	},
	{
		phrases: phrases{"only supports one image"}, stage: record.InRequest, fix: "Send one image, or choose a model that takes several.",
	},
	{
		phrases: phrases{"op not supported", "unsupported op '", "cannot run the operation", "does not support K-shift", "not implemented for this backend"},
		summary: "The backend lacks an operation that this model needs.", fix: "Update {engine}, or use another backend or quantisation.",
	},
	{
		phrases: phrases{"not supported", "not support", "unsupported", "only support", "not yet support", "not implemented", "are supported", "is supported", "no support"},
		with:    phrases{"model", "Model", "rchitecture", "uantiz", "LoRA", "lora", "ForCausalLM", "GGUF", "gguf", "scales", "head size", "head_dim", "Head size", "rope", "RoPE", "MoE", "activation"},
		vague:   true, fix: "Update {engine}. If the newest build says the same, use another model or quantisation, or leave out that feature.",
	},
}

var badModelFile = []signature{
	{
		phrases: phrases{
			"data is not within the file bounds", "exceeds file size", "unexpectedly reached end of file", "MetadataIncompleteBuffer",
			"incomplete metadata, file not fully covered", "failed to read tensor data", "digest mismatch, file must be", "failed finding central directory",
			"failed to read key-value pairs", "failed to read tensor info", "corrupted model:",
		},
		stage: record.InStartUp, summary: "The model file is cut short or damaged.", fix: downloadAgain,
	},
	{
		phrases: phrases{
			"invalid magic characters", "invalid magic number", "bad file magic", "invalid file magic", "(bad magic", "unknown (magic, version)",
			"failed to read magic", "error while deserializing header", "GGUFv1 is no longer supported", "invalid json header length", "invalid model file",
			"invalid header length", "is not a valid JSON file",
		},
		stage: record.InStartUp, summary: "The file is not a model in a format that {engine} reads.",
		fix: "Check that the path names a model's file and not its folder, and that the download finished: a Git LFS pointer or an error page can have the model's name.",
	},
	{
		phrases: phrases{"invalid split file", "illegal split file", "failed to load GGUF split", "invalid split count"}, stage: record.InStartUp,
		summary: "A part of the split model is missing or misnamed.", fix: "Put all parts in one folder under their original names, and load the first.",
	},
	{
		phrases: phrases{"offline mode is enabled", "outgoing traffic has been disabled"}, stage: record.InStartUp,
		summary: "The model is not in the local cache, and downloads are turned off.", fix: "Give the path of a local copy.", remedy: record.GoOnline,
	},
	{
		phrases: phrases{"GatedRepoError", "cannot access gated repo", "trying to access a gated repo"}, stage: record.InStartUp,
		summary: "The model's repository is gated, and access was refused.", fix: "Accept the model's terms on its page.", remedy: record.LogIn,
	},
	{
		phrases: phrases{
			"RepositoryNotFoundError", "HFValidationError", "is not a local folder and is not a valid model", "incorrect path_or_model_id",
			"invalid repository ID or local directory", "does not appear to have a file named", "cannot find any model weights", "no safetensors found in",
			"pull model manifest: file does not exist", "not found, try pulling it first", "failed to open GGUF file", "cannot find text model file", "cannot find mmproj file", "cannot find lora file",
			"model path does not exist", "no supported config format found", "can't load the configuration of", "can't load tokenizer for",
			"could not locate the configuration", "cannot find the config file for", "no file named pytorch_model", "LocalEntryNotFoundError",
			"invalid model path", "llama_model_load: failed to open", "no config file found", "no model architectures are specified",
		},
		stage: record.InStartUp, summary: "The model's files were not found.", fix: checkModelPath,
	},
	{
		phrases: phrases{"no such file or directory", "failed to open", "cannot find the file", "does not exist"},
		with:    phrases{".gguf", ".safetensors", "config.json", ".bin", "tokenizer", "error loading model", "blobs/"}, vague: true,
		stage: record.InStartUp, summary: "The model's files were not found.", fix: checkModelPath,
	},
	{
		phrases: phrases{"Error: model '", `Error: model "`, "invalid model reference", "invalid model name"}, with: phrases{"not found", "invalid"},
		stage: record.InStartUp, summary: "No model of that name was found.", fix: "Check the name and its tag, and pull the model first.",
	},
	{
		phrases: phrases{"missing tensor '", "check_tensor_dims: tensor"}, with: phrases{"missing tensor", "not found"}, stage: record.InStartUp,
		summary: "The model file lacks the tensor {name}.", fix: convertAgain,
	},
	{
		phrases: phrases{"has wrong shape; expected"}, nameAfter: "tensor '", stage: record.InStartUp,
		summary: "The tensor {name} does not have the shape that this build expects.", fix: convertAgain,
	},
	{
		phrases: phrases{"wrong number of tensors"}, stage: record.InStartUp,
		summary: "The model file does not have the tensors that this build expects.", fix: convertAgain,
	},
	{
		phrases: phrases{"key not found in model:"}, stage: record.InStartUp, summary: "The model file lacks the metadata {name}.", fix: convertAgain,
	},
	{
		phrases: phrases{"cannot find tokenizer merges", "cannot find tokenizer vocab", "data did not match any variant of untagged enum"},
		stage:   record.InStartUp, summary: "The model's tokenizer could not be read.", fix: convertAgain,
	},
	{
		phrases: phrases{"KeyError:"}, with: phrases{".weight", "_weight", ".bias", "layers.", ".qweight", "_scale", "lm_head"}, vague: true, stage: record.InStartUp,
		summary: "The checkpoint and the model's code disagree about the weight {name}.", fix: checkpointMismatch,
	},
	{
		phrases: phrases{
			"were not initialized from checkpoint", "no module or parameter named", "parameters not in model", "size mismatch for",
			"error(s) in loading state_dict", "attempted to load weight", "but received shape", "while loading, expected target modules",
		},
		stage: record.InStartUp, summary: checkpointDiffers, fix: checkpointMismatch,
	},
	{
		phrases: phrases{"KeyError", "exceeds dimension size", "must match the size", "size of tensor", "must match the existing size", "shape mismatch", "Missing parameters"},
		in:      record.InWeights, vague: true, stage: record.InStartUp, summary: checkpointDiffers, fix: checkpointMismatch,
	},
	{
		phrases: phrases{"default chat template is no longer allowed", "tokenizer.chat_template is not set"}, stage: record.InRequest,
		summary: "The model has no chat template.", fix: "Use the model's instruct version.", remedy: record.SetChatTemplate,
	},
	{
		phrases: phrases{"llama_model_loader: failed to load model from", "gguf_init_from_file failed"}, rank: record.Unexplained, stage: record.InStartUp,
		summary: "The model file could not be opened or read.", fix: "Check the path, and that the file is a whole GGUF file.",
	},
	{phrases: phrases{"error loading model: ", "gguf_init_from_file: ", "gguf_init_from_file_impl: "}, with: phrases{"error", "fail", "invalid"}, rank: record.Unexplained, stage: record.InStartUp, fix: convertAgain},
}

const (
	checkModelPath     = "Check the model's name or path. In a container, the folder must be mounted; a private repository needs a token."
	checkpointDiffers  = "The checkpoint's weights do not match what the model's code expects."
	checkpointMismatch = "Update {engine}, and check that it supports this checkpoint's quantisation. A fine-tune must be merged and saved with the original weight names."
)
