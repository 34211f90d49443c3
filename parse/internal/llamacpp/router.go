package llamacpp

import (
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// routerLine reads what a router says about the servers that it starts.
func (r *run) routerLine(m *message) bool {
	switch {
	case m.starts("spawning server instance with name="):
		r.nameChild(m, between(m.body, "name=", " on port"), true)
	case m.starts("proxying request to model"):
		r.nameChild(m, between(m.body, "to model", " on port"), false)
	case m.starts("instance name=") && dialect.Has(m.body, " exited with status"):
		r.childExited(m, between(m.body, "name=", " exited"))
	default:
		return false
	}
	r.routes = true
	r.reach(record.Ready)
	return true
}

func (r *run) nameChild(m *message, name string, isNew bool) {
	port := m.count("on port")
	if port <= 0 {
		return
	}
	child := r.s.process(m.line, port).run
	if isNew {
		child = child.end(m.line.Number)
	}
	child.alias = dialect.ModelName(name)
}

func (r *run) childExited(m *message, name string) {
	level, topic := record.Info, record.TopicUnload
	if status, ok := scan.After(m.body, "with status"); ok && len(status) > 0 && status[0] != '0' {
		level, topic = record.Error, ""
	}
	model := dialect.ModelName(name)
	for _, p := range r.s.processes {
		if p.run.alias == model && model != "" {
			model = p.run.finalSetup().Model
			p.run.end(m.line.Number)
			break
		}
	}
	d := r.event(level, topic, m.body, noTask)
	d.SetText(record.Model, model)
	r.s.Add(d)
}
