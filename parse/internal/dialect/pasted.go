package dialect

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A Program is how an engine is started from a shell.
type Program struct {
	Names      []string          // what stands before its arguments, such as "vllm serve"
	Aliases    map[string]string // the Option.Name of each flag that is not simply its long name
	Positional string            // the Option.Name of a first argument with no flag
}

// Pasted collects what people put beside an engine's log: the command that started it, the
// variables that they set, and the description of their machine that a bug report asks for.
type Pasted struct {
	options []record.Option
	devices []record.Device
}

// Read notes what a line tells, if anything.
func (p *Pasted) Read(l *text.Line, program *Program) {
	b := bytes.TrimLeft(l.Text, " \t$>+`")
	if len(b) > maxCommand || p.command(l, program) {
		return
	}
	p.variables(b, l.Number)
	p.machine(b, l.Number)
}

// GiveTo moves what was collected to a setup.
func (p *Pasted) GiveTo(s *record.Setup) {
	for _, o := range p.options {
		SetOption(s, o)
	}
	for _, d := range p.devices {
		AddDevice(s, d)
	}
	*p = Pasted{}
}

// maxCommand is the longest line that is searched for a command.
const maxCommand = 8 << 10

// command reads the line that starts the program. Its first argument must be a flag, or be followed
// by one or by nothing, which tells it from a sentence about the program.
func (p *Pasted) command(l *text.Line, program *Program) bool {
	if !Has(l.Text, " -") && !bytes.HasSuffix(l.Text, []byte(`\`)) && program.Positional == "" {
		return false
	}
	i := slices.IndexFunc(program.Names, func(name string) bool { return Has(l.Text, name) })
	if i < 0 {
		return false
	}
	command, _ := Command(l)
	at := bytes.LastIndex(l.Text, []byte(program.Names[i]+" "))
	if at < 0 {
		at = bytes.Index(l.Text, []byte(program.Names[i]))
	}
	rest := bytes.TrimPrefix(command[at+len(program.Names[i]):], []byte(".exe"))
	if len(rest) == 0 || rest[0] != ' ' {
		return false
	}
	arguments := program.Arguments(rest, l.Number)
	if len(arguments) == 0 {
		return false
	}
	p.options = slices.DeleteFunc(p.options, func(o record.Option) bool { return o.Kind == record.Argument })
	p.variables(command[:at], l.Number)
	for _, o := range arguments {
		p.options = withOption(p.options, o)
	}
	return true
}

// Arguments returns the options in what follows the program's name on a command line.
func (program *Program) Arguments(b []byte, line int) (options []record.Option) {
	words := shellWords(b)
	if len(words) > 0 && !isFlag(words[0]) {
		if program.Positional == "" || len(words) > 1 && !isFlag(words[1]) {
			return nil
		}
		options = append(options, record.Option{Name: program.Positional, Value: words[0], Line: line, Given: true})
	}
	for i, word := range words {
		if !isFlag(word) {
			continue
		}
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case joined:
		case i+1 < len(words) && !isFlag(words[i+1]):
			value = words[i+1]
		default:
			value = "true"
		}
		name, ok := program.Aliases[flag]
		if !ok {
			name = record.OptionName(flag)
		}
		options = append(options, record.Option{Name: name, Value: value, Line: line, Given: true})
	}
	return options
}

func isFlag(word string) bool {
	name := strings.TrimLeft(word, "-")
	return len(name) < len(word) && name != "" && scan.IsLetter(name[0])
}

// shellWords splits a command at the spaces outside quotes, up to a pipe, a redirection or a closing backtick.
func shellWords(b []byte) (words []string) {
	var word []byte
	var quote byte
	for _, c := range append(bytes.Clone(b), ' ') {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'':
			quote = c
		case c == '>' && string(word) == "2", c == '#' && len(word) == 0:
			return words
		case strings.IndexByte("|>;&`", c) >= 0 && (len(word) == 0 || c == ';' || c == '`'):
			return append(words, strings.Fields(string(word))...)
		case c != ' ' && c != '\t':
			word = append(word, c)
		case len(word) > 0:
			words = append(words, string(word))
			word = word[:0]
		}
	}
	return words
}

// variablePrefixes begin the names of the variables that the engines and their libraries read.
var variablePrefixes = []string{
	"CUDA_", "GGML_", "HF_HUB_", "HIP_", "HSA_", "LLAMA_", "MLX_", "NCCL_", "OLLAMA_", "OMP_", "PYTORCH_", "RAY_", "ROCR_", "SGLANG_", "SGL_", "TORCH_", "VLLM_",
}

// variables reads each NAME=VALUE in b, as `export`, `docker run -e` and a listing of the environment have them.
func (p *Pasted) variables(b []byte, line int) {
	if !Has(b, "=") || !HasAny(b, variablePrefixes...) {
		return
	}
	words := shellWords(b)
	for i, word := range words {
		name, value, _ := strings.Cut(strings.TrimPrefix(word, "$env:"), "=")
		known := scan.HasAnyPrefix([]byte(name), variablePrefixes...)
		// An error's advice names variables too, in the middle of a sentence.
		isAssignment := i == 0 || slices.Contains([]string{"export", "set", "env", "-e", "--env"}, words[i-1]) ||
			strings.Contains(words[i-1], "=") || strings.HasSuffix(words[i-1], "$") || strings.HasSuffix(words[i-1], "#")
		if known && isAssignment {
			p.options = withOption(p.options, record.Option{Name: name, Value: value, Kind: record.Variable, Line: line, Given: true})
		}
	}
}

// versionLabels are the lines of vLLM's collect_env and SGLang's check_env that give a version, with its package.
var versionLabels = map[string]string{
	"vLLM Version": "vllm", "sglang": "sglang", "PyTorch version": "torch", "PyTorch": "torch", "transformers": "transformers",
	"CUDA runtime version": "cuda", "Nvidia driver version": "driver", "CUDA Driver Version": "driver", "Python version": "python", "Python": "python",
}

// machine reads a version, or "GPU 0,1: NVIDIA H100".
func (p *Pasted) machine(b []byte, line int) {
	label, value, ok := bytes.Cut(b, []byte(": "))
	if !ok {
		return
	}
	label, value = bytes.TrimSpace(label), bytes.TrimSpace(value)
	if name, ok := versionLabels[string(label)]; ok && len(value) > 0 && scan.IsDigit(value[0]) {
		version, _ := Word(value)
		p.options = withOption(p.options, record.Option{Name: name, Value: string(version), Kind: record.Version, Line: line})
		return
	}
	if string(label) == "GPU models and configuration" {
		p.machine(value, line)
		return
	}
	indexes, isGPU := bytes.CutPrefix(label, []byte("GPU "))
	if !isGPU || len(bytes.Trim(indexes, "0123456789,")) > 0 {
		return
	}
	name, _, _ := strings.Cut(string(value), " (UUID")
	for index := range bytes.SplitSeq(indexes, []byte(",")) {
		if n, width := scan.Int(index); width > 0 && len(p.devices) < maxDevices {
			p.devices = append(p.devices, record.Device{ID: "GPU" + strconv.Itoa(n), Name: name, Line: line})
		}
	}
}
