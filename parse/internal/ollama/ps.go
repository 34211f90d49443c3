package ollama

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const idWidth = 12

// ps reads a line of `ollama ps`: "llama3:70b  bcfb190ca3a7  42 GB  48%/52% CPU/GPU  4096  4 minutes from now".
func (s *server) ps(l *text.Line) bool {
	if _, ok := scan.Cut(l.Text, "NAME ID SIZE PROCESSOR"); ok {
		return true
	}
	model, rest := dialect.Word(l.Text)
	id, rest := dialect.Word(rest)
	if len(id) != idWidth || len(bytes.Trim(id, "0123456789abcdef")) > 0 {
		return false
	}
	size, sized := scan.Size(rest)
	_, rest = dialect.Word(rest)
	_, rest = dialect.Word(rest)
	shares, rest := dialect.Word(rest)
	where, rest := dialect.Word(rest)
	onCPU, n := scan.Int(shares)
	if !sized || n == 0 || onCPU > 100 || string(where) != "GPU" && string(where) != "CPU" && string(where) != "CPU/GPU" {
		return false
	}
	if string(where) == "GPU" {
		onCPU = 0
	}
	processor := string(shares) + " " + string(where)
	scope := s.psSetup(l, string(model), size, float64(onCPU)/100, rest)
	d := dialect.Remark(s.sink, serverName, l.Number, scope, record.Info, "", string(model)+" is loaded on "+processor)
	d.Stamp(l.Time)
	d.Set(record.MemoryBytes, size)
	d.Put("PROCESSOR", record.Str(processor))
	if onCPU > 0 {
		d.SetText(record.Level, record.Warning)
		d.SetText(record.Topic, record.TopicPartialOffload)
		d.Set(record.Needed, size)
		d.Set(record.Limit, size*float64(100-onCPU)/100)
	}
	s.sink.Add(d)
	return true
}

// psSetup describes a loaded model. Newer versions print its context before the time that it stays.
func (s *server) psSetup(l *text.Line, model string, size, onCPU float64, rest []byte) *record.Scope {
	scope := s.resident.Scope(s.sink, record.EngineOllama, model, l.Number)
	setup := scope.Setup()
	setup.Memory = nil
	dialect.Allocate(setup, record.Allocation{Device: "GPU", Use: record.UseWhole, Bytes: size * (1 - onCPU), Line: l.Number})
	dialect.Allocate(setup, record.Allocation{Device: "CPU", OnHost: true, Use: record.UseWhole, Bytes: size * onCPU, Line: l.Number})
	context, until := dialect.Word(rest)
	if len(until) > 0 && (until[0] < 'a' || until[0] > 'z') {
		setup.Context = dialect.Whole(dialect.Scalar(context))
	}
	return scope
}
