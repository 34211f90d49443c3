package llamacpp

import (
	"bytes"
	"cmp"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// describesMain reports whether the loader is still at the main model.
func (r *run) describesMain() bool { return !r.secondary && !r.started }

func textFact(name string, set func(*run, string)) action {
	return func(r *run, m *message, rest []byte) {
		if !r.describesMain() || m.line.Unended {
			return
		}
		value := strings.Join(strings.Fields(string(rest)), " ")
		r.note(name, dialect.Scalar([]byte(value)))
		set(r, value)
	}
}

func countFact(name string, member func(*record.Setup) *int) action {
	return func(r *run, m *message, rest []byte) {
		if r.describesMain() && !r.hasContext {
			r.setCount(name, member(&r.setup), toCount(m.number(rest)))
		}
	}
}

func (r *run) setCount(name string, member *int, n int) {
	if n != unknown && n != *member {
		*member = n
		r.note(name, record.Num(float64(n)))
	}
}

func setQuant(r *run, printed string) { r.setup.Quant = quantName(printed) }

func readFlashAttention(r *run, printed string) { dialect.SetFlashAttention(&r.setup, printed) }

func readVerbosity(r *run, m *message, _ []byte) {
	if r.verbosityTold {
		r = r.restart(m)
	}
	r.verbosityTold = true
	r.noteOption("verbosity", record.Num(figure(m.count("="))))
}

// readBuild reads "5285 (hash) with", "b9010-hash" and "0.3.0-dev (build 10791, commit hash)".
func readBuild(r *run, m *message, rest []byte) {
	if inner, ok := scan.After(rest, "(build"); ok {
		rest = inner
	}
	rest = bytes.TrimPrefix(rest, []byte("b"))
	if _, ok := m.number(rest); ok {
		if r.built || r.isPastLoading() {
			r = r.restart(m)
		}
		_, n := scan.Int(rest)
		r.setBuild(string(rest[:n]))
	}
}

func (r *run) setBuild(number string) {
	if number != "" {
		r.built, r.setup.Build = true, "b"+number
		r.note("build", record.Str(r.setup.Build))
		r.reach(record.Starting)
	}
}

func readThreads(r *run, m *message, _ []byte) {
	if r.started {
		r = r.restart(m)
	}
	r.setCount("n_threads", &r.setup.Threads, m.count("n_threads ="))
	r.setCount("total_threads", &r.setup.Cores, m.count("total_threads =", "/"))
}

func readAnnouncement(r *run, m *message, _ []byte) {
	if r.announced {
		r = r.restart(m)
	}
	r.announced, r.loadStart = true, r.now.seconds
	r.reach(record.LoadingWeights)
	r.setModel(between(m.body, "'", "'"))
}

func (r *run) setModel(path string) {
	r.cite()
	// Ollama names its files by their hashes; general.name follows.
	if name := dialect.ModelName(path); strings.HasPrefix(name, "sha256") {
		r.setup.Engine = record.EngineOllama
	} else if name != "" {
		r.setup.Model = name
	}
}

// readModelFile begins a block of the loader's lines.
func readModelFile(r *run, m *message, rest []byte) {
	if r.isPastLoading() {
		r = r.restart(m)
	}
	if r.secondary {
		return
	}
	r.hasContext, r.setup.Memory, r.setup.KVCaches, r.setup.Shape = false, nil, nil, record.ModelShape{}
	r.reach(record.LoadingWeights)
	if path := between(rest, "tensors from", "(version"); path != "" {
		r.setModel(path)
	} else if m.starts("loading model from") && !m.line.Unended {
		r.setModel(cmp.Or(between(rest, "'", "'"), string(rest)))
	}
}

// forgetModel undoes a block that loaded only a tokenizer, as Ollama does beside each runner.
func forgetModel(r *run, _ *message, _ []byte) {
	r.setup.Model, r.setup.Quant, r.setup.TrainedContext, r.facts = "", "", 0, nil
	r.setup.Shape, r.setup.Step = record.ModelShape{}, record.NoStep
}

func readGeneralName(r *run, m *message, rest []byte) {
	if r.describesMain() && !m.line.Unended && string(rest) != "n/a" {
		r.note("general.name", record.Str(string(rest)))
		r.setup.Model = cmp.Or(r.setup.Model, string(rest))
	}
}

func readDraftModel(r *run, m *message, _ []byte) {
	r.secondary, r.setup.DraftModel = true, dialect.ModelName(between(m.body, "'", "'"))
	r.note("draft_model", record.Str(r.setup.DraftModel))
}

func readDraftMethod(r *run, m *message, _ []byte) {
	method := between(m.body, "'", "'")
	r.setup.DraftModel = cmp.Or(r.setup.DraftModel, method)
	r.note("spec_type", record.Str(method))
}

func readDraftLimits(r *run, m *message, _ []byte) {
	for _, name := range []string{"n_max", "n_min", "p_min"} {
		r.note(name, record.Num(orMissing(m.after(name+"="))))
	}
}

func readOffload(r *run, m *message, rest []byte) {
	onGPU, n := scan.Int(rest)
	all := m.count("/")
	if n > 0 && all > 0 && dialect.Has(rest, "layers") && r.describesMain() {
		r.setup.GPULayers, r.setup.Layers, r.setup.OffloadLine = onGPU, all, m.line.Number
		r.note("offloaded_layers", record.Num(float64(onGPU)))
	}
}

// readContextNote reads "n_ctx_seq (512) < n_ctx_train (8192)", which a quiet log still prints.
func readContextNote(r *run, m *message, rest []byte) {
	if r.describesMain() {
		r.setup.Context = max(toCount(m.number(rest)), 0)
		r.setCount("n_ctx_train", &r.setup.TrainedContext, m.count("n_ctx_train ("))
	}
}

func readUnifiedKV(r *run, m *message, _ []byte) {
	if rest, ok := scan.After(m.body, "kv_unified ="); ok && !r.secondary {
		r.unifiedKV = scan.HasPrefix(bytes.TrimLeft(rest, "'"), "true")
		r.noteOption("kv_unified", record.Flag(r.unifiedKV))
	}
}

// readGraphSplits takes the count for prompts, where single tokens have another.
func readGraphSplits(r *run, m *message, rest []byte) {
	if r.describesMain() && !r.hasContext {
		r.setCount("graph_splits", &r.setup.GraphSplits, toCount(m.number(rest)))
		r.hasContext = true
		if !r.announced { // only a server has more to do
			r.reach(record.Ready)
		}
	}
}

func readSlots(r *run, m *message, _ []byte) {
	r.secondary = false
	r.setCount("n_slots", &r.setup.Slots, m.count("n_slots ="))
	r.setCount("n_ctx_slot", &r.setup.Context, m.count("n_ctx_slot ="))
	readUnifiedKV(r, m, nil)
	r.secondary = true // a server gives each slot a context for its draft model
	if r.p.waking {    // a server that wakes does not say again that it is ready
		readReady(r, m, nil)
	}
}

// readListedSlot reads the first server's "-> Slot 1 - max context: 2048".
func readListedSlot(r *run, m *message, rest []byte) {
	if id, n := scan.Int(rest); n > 0 && id < maxSlots {
		r.setCount("n_slots", &r.setup.Slots, id+1)
		r.setCount("n_ctx_slot", &r.setup.Context, m.count("max context:"))
	}
}

func readReady(r *run, m *message, _ []byte) {
	if !r.loadTold && (r.announced || m.starts("model loaded")) {
		r.loaded(m.body, micro(r.now.seconds-r.loadStart))
	}
	r.started, r.p.waking = true, false
	r.reach(record.Ready)
}

// reach notes a step of the start-up. The loads of a fit are only trials.
func (r *run) reach(step record.Step) {
	if r.fitting && !r.started {
		step = record.Fitting
	}
	dialect.Reach(&r.setup, step, r.now.line)
}

// readWarmUp reads a warning that even a log with no other word of its start-up has, and none of its end.
func readWarmUp(r *run, _ *message, _ []byte) {
	if r.setup.Step != record.NoStep {
		r.reach(record.WarmingUp)
	}
}

// readSleep reads that an idle server has freed its model.
func readSleep(r *run, m *message, _ []byte) {
	r.s.Add(r.event(record.Info, record.TopicUnload, m.body, noTask))
}

// loaded tells of the run's one load, unless Ollama's own lines do.
func (r *run) loaded(message []byte, seconds float64) {
	r.loadTold = true
	if seconds > 0 {
		r.setup.LoadS = seconds
	}
	if r.setup.Engine != record.EngineOllama {
		d := r.event(record.Info, record.TopicLoad, message, noTask)
		d.Set(record.LoadS, dialect.Positive(seconds))
		r.s.Add(d)
	}
}
