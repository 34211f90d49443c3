//go:build js

// Package app is the page: go-app components that draw a session and tell it what the user does.
// It holds view state, and leaves all parsing and arithmetic to the engine in the worker.
//
// Most elements are made with ui.Elem, since each of go-app's typed ones adds kilobytes to the site.
package app

import (
	"cmp"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/browser"
	"tokscope/app/host"
	"tokscope/app/layout"
	"tokscope/app/session"
	"tokscope/app/widget"
	"tokscope/internal/model/human"
)

// Run takes over the document, and never returns.
func Run() {
	// The paste box is the document's own, so that it works before this program does.
	// It is moved into the page, with whatever has been typed in it.
	p := &page{intake: ui.Window().GetElementByID("intake")}
	ui.RouteWithRegexp(".*", func() ui.Composer { return p })
	ui.RunWhenOnBrowser()
}

// page is the root. go-app matches children by position, so a part that comes and goes is hidden
// or wrapped, never left out.
type page struct {
	ui.Compo
	s      *session.Session
	ctx    ui.Context
	intake ui.Value

	width, height int // of the content, and of the window
	adding        bool
	sources       int             // how many were last drawn
	correcting    *session.Source // the log whose fields are shown
	allSources    bool
	offsetMistake string // why the sensor's offset that was typed is not used
	fieldSearch   string
	settled       settled
	update        func() // moves to a newer version of the site, where there is one
}

func (p *page) OnMount(ctx ui.Context) {
	p.ctx = ctx
	ui.Window().GetElementByID("intake-place").Call("append", p.intake)
	widget.Focus("paste")
	p.OnResize(ctx)
	dispatch := func(f func()) { ctx.Dispatch(func(ui.Context) { f() }) }
	p.s = session.Start(browser.NewHost(dispatch), func() { browser.SetState(string(session.Working)) })
	browser.OnHistory(func() { dispatch(p.s.Moved) })
	browser.OnInput(func(inputs []host.Input) { dispatch(func() { p.s.Add(inputs...) }) })
	browser.OnFollow(func() { dispatch(p.s.Follow) })
	go func() {
		// Where the browser refuses, the site still works online.
		_ = browser.KeepOffline(func(update func()) { dispatch(func() { p.update = update }) })
	}()
}

func (p *page) OnResize(ui.Context) {
	p.width = ui.Window().GetElementByID("content").Get("clientWidth").Int()
	_, p.height = ui.Window().Size()
}

func (p *page) grid() layout.Grid { return layout.Grid{Width: p.width} }

// drawn runs once the DOM is as Render left it.
func (p *page) drawn(ui.Context) {
	p.syncDialog()
	state := p.s.State()
	if ui.Window().Get("document").Call("querySelector", "[aria-busy=true]").Truthy() {
		state = session.Working
	}
	if state != session.Working && state != session.Loading {
		widget.SyncControls()
		p.reveal()
	}
	browser.SetState(string(state))
	for _, id := range []string{"paste", "files", "follow"} {
		ui.Window().GetElementByID(id).Set("tabIndex", p.intakeTabIndex())
	}
}

func (p *page) intakeTabIndex() int {
	if p.sources > 0 && !p.adding {
		return -1
	}
	return 0
}

func (p *page) Render() ui.UI {
	s := p.s
	if s == nil {
		s = &session.Session{}
	} else {
		p.ctx.Defer(p.drawn)
	}
	if n := len(s.Sources); n != p.sources {
		p.sourcesChanged(n)
	}
	empty := len(s.Sources) == 0
	return ui.Div().Class("page", widget.When(empty, "empty"), widget.When(p.adding, "adding")).Body(
		p.header(s, empty),
		ui.Elem("main").Class("inner").Body(
			p.banners(s),
			ui.Div().ID("intake-place"),
			ui.Div().ID("content").DataSet("width", p.width).Body(
				ui.If(empty, func() ui.UI { return &start{Session: p.s, Recent: s.Recent} }).Else(p.work),
			),
		),
		ui.Elem("dialog").ID("share-dialog").Aria("labelledby", "share-title").On("cancel", p.dialogCancelled).OnMouseDown(p.dialogClicked).
			Body(ui.If(s.Sharing != nil, p.shareDialog)),
	)
}

// sourcesChanged puts the paste box away once it has been used, and the keyboard where it is next needed.
func (p *page) sourcesChanged(n int) {
	p.sources, p.adding = n, false
	browser.AfterPaint(func() {
		focused := ui.Window().Get("document").Get("activeElement")
		switch {
		case n == 0:
			widget.Focus("paste")
		case !focused.Truthy() || focused.Call("matches", "body, #intake *").Bool():
			widget.Focus("sources")
		}
	})
}

func (p *page) header(s *session.Session, empty bool) ui.UI {
	add := widget.Button("button", "Add a log", func() {
		p.adding = !p.adding
		if p.adding {
			ui.Window().Call("scrollTo", 0, 0)
			widget.Focus("paste")
		}
	})
	return ui.Elem("header").Class("bar").Body(ui.Div().Class("inner").Body(
		widget.Button("brand", "tokscope", s.Home).ID("home").Title("Go to the start screen, and keep this work").Disabled(empty),
		ui.Span().Class("motto").Text("Your logs stay in this browser."),
		ui.Div().Class("actions").Hidden(empty).Body(
			add.Aria("expanded", p.adding).Aria("controls", "intake"),
			widget.SingleButton("button", "Clear", s.Clear).ID("clear"),
			widget.Button("button primary", "Share", s.OpenSharing).ID("share"),
		),
	))
}

func (p *page) banners(s *session.Session) ui.UI {
	refusals := s.Refusals()
	return ui.Div().Class("banners").Body(
		ui.Div().Class("banner").Role("status").Hidden(p.update == nil).Body(
			ui.P().Text("A new version of tokscope is ready."),
			widget.Button("button", "Reload to update", p.update).ID("update"),
		),
		ui.Div().ID("error").Class("banner problem").Role("alert").Hidden(len(refusals) == 0).Body(
			widget.Each(refusals, func(_ int, message string) ui.UI { return ui.P().Text(message) }),
		),
		widget.Line("banner warning", s.Unsaved).ID("unsaved").Role("status"),
		widget.Line("banner", s.ResetChoices()).ID("reset").Role("status"),
		ui.Div().Class("floating").Body(progress(s, s.Sharing == nil), toast(s)),
	)
}

// toast says what the last press did, and offers to take back a removal.
func toast(s *session.Session) ui.UI {
	text := cmp.Or(s.Outcome, s.Undoable())
	return ui.Div().ID("toast").Class("progress").Hidden(text == "" || s.Sharing != nil).Body(
		ui.Span().Role("status").Text(text),
		widget.SingleButton("button", "Undo", s.Undo).ID("undo").Hidden(s.Outcome != "" || s.Undoable() == ""),
		widget.Button("close", "×", s.Dismiss).Aria("label", "Dismiss"),
	)
}

// progress shows the work in hand, if this is the place for it.
func progress(s *session.Session, here bool) ui.HTMLDiv {
	label, share := s.Progress()
	if !here {
		return ui.Div().Hidden(true)
	}
	bar, percent := ui.Elem("progress").Aria("label", "Progress"), ""
	if share >= 0 && label != "" {
		bar, percent = bar.Attr("max", 1000).Attr("value", int(1000*share)), human.Count(100*share)+"%"
	}
	return ui.Div().Class("progress").Hidden(label == "").Body(
		ui.Span().Role("status").Text(label),
		ui.Span().Class("gauge").Body(bar, ui.Span().Aria("hidden", true).Text(percent)),
		widget.Button("button", "Cancel", s.Cancel).ID("cancel"),
	)
}
