package llamacpp

import (
	"bytes"
	"cmp"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// dimensions are the counts that describe a model, by the loader's name for each and by its key in
// the file's metadata, where it follows the architecture. The loader prints some only for some architectures.
var dimensions = []struct {
	name, key string
	member    func(*record.ModelShape) *int
	mean      bool // a list with a count for each block gives its mean, not its most
}{
	{"n_layer", "block_count", func(s *record.ModelShape) *int { return &s.Blocks }, false},
	{"n_embd", "embedding_length", func(s *record.ModelShape) *int { return &s.Embedding }, false},
	{"n_vocab", "vocab_size", func(s *record.ModelShape) *int { return &s.Vocabulary }, false},
	{"n_ff", "feed_forward_length", func(s *record.ModelShape) *int { return &s.FeedForward }, false},
	{"n_head", "attention.head_count", func(s *record.ModelShape) *int { return &s.Heads }, false},
	{"n_head_kv", "attention.head_count_kv", func(s *record.ModelShape) *int { return &s.KVHeads }, false},
	{"n_embd_k_gqa", "", func(s *record.ModelShape) *int { return &s.KeyWidth }, true},
	{"n_embd_v_gqa", "", func(s *record.ModelShape) *int { return &s.ValueWidth }, true},
	{"n_swa", "attention.sliding_window", func(s *record.ModelShape) *int { return &s.SlidingWindow }, false},
	{"n_lora_kv", "attention.kv_lora_rank", func(s *record.ModelShape) *int { return &s.LatentRank }, false},
	{"n_expert", "expert_count", func(s *record.ModelShape) *int { return &s.Experts }, false},
	{"n_expert_used", "expert_used_count", func(s *record.ModelShape) *int { return &s.ExpertsUsed }, false},
	{"n_expert_shared", "expert_shared_count", func(s *record.ModelShape) *int { return &s.SharedExperts }, false},
	{"n_ff_exp", "expert_feed_forward_length", func(s *record.ModelShape) *int { return &s.ExpertFeedForward }, false},
}

// readDimension reads "n_layer = 32" and "n_head_kv = [8, 0, 8]", and reports whether the line was one.
func (r *run) readDimension(m *message) bool {
	name, value, ok := bytes.Cut(m.body, []byte("="))
	if !ok || !scan.HasPrefix(name, "n_") || !r.describesMain() {
		return false
	}
	name = bytes.TrimSpace(name)
	for _, d := range dimensions {
		if d.name == string(name) {
			r.setDimension(m, d.member(&r.setup.Shape), value, d.mean)
			return true
		}
	}
	return false
}

// readMetadata reads "- kv  17: gemma4.block_count u32 = 42", and reports whether it told of the model's shape.
func (r *run) readMetadata(m *message) bool {
	_, entry, _ := bytes.Cut(m.body, []byte(":"))
	key, rest := dialect.Word(entry)
	_, value, _ := bytes.Cut(rest, []byte("= "))
	if !r.describesMain() || r.hasContext || m.line.Unended {
		return false
	}
	shape := &r.setup.Shape
	if string(key) == "general.architecture" {
		shape.Architecture, shape.Line = string(value), r.now.line
		return true
	}
	key, ok := bytes.CutPrefix(key, []byte(shape.Architecture+"."))
	if !ok {
		return false
	}
	if string(key) == "ssm.state_size" {
		shape.Recurrent = true
		return true
	}
	for _, d := range dimensions {
		if d.key == string(key) {
			r.setDimension(m, d.member(shape), value, d.mean)
			return true
		}
	}
	return false
}

func (r *run) setDimension(m *message, member *int, value []byte, mean bool) {
	value = scan.SkipSpace(value)
	if m.line.Unended || scan.HasPrefix(value, "[") && !bytes.HasSuffix(value, []byte("]")) {
		return
	}
	var sum, most, count int
	for item := range bytes.SplitSeq(bytes.Trim(value, "[]"), []byte(",")) {
		n, _ := scan.Int(scan.SkipSpace(item))
		n = dialect.Whole(record.Num(float64(n)))
		sum, most, count = sum+n, max(most, n), count+1
	}
	*member = most
	if mean {
		*member = sum / count
	}
	r.setup.Shape.Line = cmp.Or(r.setup.Shape.Line, r.now.line)
}

func setArchitecture(r *run, printed string) { r.setup.Shape.Architecture = printed }

func setSizeLabel(r *run, printed string) {
	if printed != "?B" {
		r.setup.Shape.SizeLabel = printed
	}
}

func setFileSize(r *run, printed string) { r.setup.Shape.FileBytes, _ = scan.Size([]byte(printed)) }

func setParameters(r *run, printed string) {
	r.setup.Shape.Parameters, r.setup.Shape.Line = parameters(printed), r.now.line
}

// parameters reads a count such as "8.03 B", or returns 0.
func parameters(printed string) float64 {
	v, n := scan.Measure(printed)
	unit, _ := dialect.Word([]byte(printed[n:]))
	if v < 0 || v > 1e6 {
		return 0
	}
	return v * map[string]float64{"K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}[string(unit)]
}
