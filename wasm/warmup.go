//go:build js

package main

import (
	"bytes"
	"context"
	"encoding/json"

	"tokscope/internal/engine"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/output/chart"
	"tokscope/static/examples"
)

// A browser compiles each function when it is first called, which is most of the time that a short log takes.
// So a worker that has nothing to do yet analyses these examples, and throws the results away.
var warmUps = []string{"synthetic-sweep.log", "server-slows-down.log"}

func warmUp(name string) {
	e, ctx := engine.New(), context.Background()
	if _, err := e.Add(ctx, name, bytes.NewReader(examples.Text(name)), view.Reading{}, nil); err != nil {
		return
	}
	d, err := e.Overview(ctx, view.View{})
	if err != nil {
		return
	}
	// The page shares the compiled code, so its own steps are tried here too.
	sent, _ := json.Marshal(d)
	_ = json.Unmarshal(sent, new(doc.Document))
	for _, s := range d.Sections {
		for _, c := range s.Charts {
			chart.SVG(c, chart.Options{})
		}
	}
}
