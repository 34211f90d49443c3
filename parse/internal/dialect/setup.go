package dialect

import (
	"slices"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

const (
	maxModels      = 1000
	maxAllocations = 100
)

// Models gives each model one setup, for output that tells nothing of how its engine started.
// The zero Models is ready for use.
type Models struct {
	scopes map[[2]string]*record.Scope
}

// Scope returns the scope of a model's records. The model may be "".
func (m *Models) Scope(sink *format.Sink, engine, model string, line int) *record.Scope {
	key := [2]string{engine, model}
	s := m.scopes[key]
	if s == nil {
		if m.scopes == nil || len(m.scopes) == maxModels {
			m.scopes = map[[2]string]*record.Scope{}
		}
		s = sink.NewSetup(engine, line)
		SetModel(s, model)
		m.scopes[key] = s
	}
	return s
}

// SetModel names the model of a setup and of its records.
func SetModel(s *record.Scope, model string) {
	if model != "" {
		s.Setup().Model = model
		s.Set(record.Model, record.Str(model))
	}
}

// SetFlashAttention notes the setting, however it is spelled. An unknown spelling changes nothing.
func SetFlashAttention(s *record.Setup, printed string) {
	switch strings.ToLower(printed) {
	case "1", "true", "enabled", "on":
		s.FlashAttention = "on"
	case "0", "false", "disabled", "off":
		s.FlashAttention = "off"
	case "-1", "auto":
		s.FlashAttention = "auto"
	}
}

// Allocate notes where memory went, in place of an earlier figure for that device and use.
func Allocate(s *record.Setup, a record.Allocation) {
	i := slices.IndexFunc(s.Memory, func(b record.Allocation) bool { return b.Device == a.Device && b.Use == a.Use })
	switch {
	case i >= 0:
		s.Memory[i] = a
	case a.Bytes > 0 && len(s.Memory) < maxAllocations:
		s.Memory = append(s.Memory, a)
	}
}

// Names resolves a source's field names from bytes, and allocates only for a new one.
type Names map[string]record.Name

// Of returns the name for a label.
func (ns Names) Of(sink *format.Sink, label []byte) record.Name {
	n, ok := ns[string(label)]
	if !ok {
		n = sink.Name(string(label))
		if n != record.NoName {
			ns[string(label)] = n
		}
	}
	return n
}

// Reach notes that a line tells of a step of the start-up. A start that is ready stays so.
func Reach(s *record.Setup, step record.Step, line int) {
	if s.Step != record.Ready && (step != record.Starting || s.Step <= record.Starting) {
		s.Step, s.StepLine = step, line
	}
}

// A Milestone is the beginning of a message that tells of a step of the start-up.
type Milestone struct {
	Opening string
	Step    record.Step
}

// StepOf returns the step that a message tells of, or record.NoStep.
func StepOf(milestones []Milestone, message []byte) record.Step {
	for _, m := range milestones {
		if scan.HasPrefix(message, m.Opening) {
			return m.Step
		}
	}
	return record.NoStep
}
