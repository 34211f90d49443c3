//go:build js

package document

import (
	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/internal/model/doc"
)

// A large document is drawn over several frames, so that the page never freezes. Work is counted in chart points.
const (
	frameWork = 700
	cardWork  = 70
	cellWork  = 2 // of a table
)

// A cell is a part of the grid, and the work of drawing it.
type cell struct {
	ui   ui.UI
	work int
}

func chartWork(charts ...doc.Chart) (work int) {
	for _, c := range charts {
		work += cardWork
		for _, s := range c.Series {
			work += len(s.Points)
		}
	}
	return work
}

func tableWork(t doc.Table) int {
	return cardWork + cellWork*len(t.Columns)*min(len(t.Rows), firstRows)
}

// A pace is how far a View has got with its document.
type pace struct {
	of, before *doc.Document
	frames     int
	unfinished bool
	running    bool
}

// cells returns the cells that the frames so far have room for. The last document's stand in for
// the rest, so that the page does not jump.
func (p *pace) cells(d *doc.Document, grid func(*doc.Document) []cell) []ui.UI {
	if d != p.of {
		if !p.unfinished {
			p.before = p.of
		}
		p.of, p.frames = d, 1
	}
	var drawn []ui.UI
	all := grid(d)
	for frame, work := 1, 0; len(drawn) < len(all); {
		next := all[len(drawn)]
		if work > 0 && work+next.work > frameWork {
			frame, work = frame+1, 0
		}
		if frame > p.frames {
			break
		}
		drawn, work = append(drawn, next.ui), work+next.work
	}
	p.unfinished = len(drawn) < len(all)
	if p.unfinished && p.before != nil {
		old := grid(p.before)
		for _, c := range old[min(len(drawn), len(old)):] {
			drawn = append(drawn, c.ui)
		}
	}
	return drawn
}

// goOn asks for further frames until all is drawn.
func (p *pace) goOn(ctx ui.Context) {
	if p.running || !p.unfinished {
		return
	}
	p.running = true
	ctx.Dispatch(func(ctx ui.Context) {
		p.running = false
		p.frames++
		ctx.Defer(p.goOn)
	})
}
