//go:build js

package session

import (
	"tokscope/app/browser"
	"tokscope/app/remote"
	"tokscope/app/wire"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
)

// maxLinkText is the most text that a link may unpack to.
const maxLinkText = 64 << 20

// Sharing is the state of the Share dialog.
type Sharing struct {
	Redaction api.Redaction
	Outcome   string // of the last button
}

// OpenSharing opens the Share dialog, with the last redaction's further words but with redaction on.
func (s *Session) OpenSharing() {
	s.act()
	s.Sharing = &Sharing{Redaction: api.Redaction{Words: s.hidden}}
	s.advance()
}

// CloseSharing closes it.
func (s *Session) CloseSharing() {
	s.Sharing = nil
	s.advance()
}

// Redact changes what shares hide.
func (s *Session) Redact(r api.Redaction) {
	s.act()
	s.Sharing.Redaction, s.Sharing.Outcome, s.hidden = r, "", r.Words
	s.waitForPause()
}

// Linkable reports whether a link is worth trying.
func (s *Session) Linkable() bool { return s.size() <= maxLinkText }

// Link returns the link for the view and the redaction as they are now, or nil.
func (s *Session) Link() *wire.SharedLink {
	for _, reply := range s.replies() {
		if reply.Link != nil {
			return reply.Link
		}
	}
	return nil
}

func (s *Session) report(outcome string) {
	if s.Sharing != nil {
		s.Sharing.Outcome = outcome
	}
}

// A delivery hands the user what the engine made.
type delivery func(wire.Reply, []browser.Blob)

// export queues a request whose answer is for the user to take away.
func (s *Session) export(label string, r wire.Request, blob browser.Blob, deliver delivery) {
	s.act()
	s.report("")
	s.queue = append(s.queue, &task{label: label, Call: remote.Call{Request: r, Blob: blob}, done: func(reply wire.Reply, blobs []browser.Blob) {
		if reply.Failure != "" {
			s.refuse(sentence(reply.Failure))
			return
		}
		deliver(reply, blobs)
	}})
	s.advance()
}

func (s *Session) shared(op wire.Op, format doc.Format) wire.Request {
	redaction := s.Sharing.Redaction
	return wire.Request{Op: op, View: s.View, Format: format, Redaction: &redaction}
}

// SaveReport downloads the HTML report.
func (s *Session) SaveReport() {
	s.export("Writing the report", s.shared(wire.Report, doc.HTML), browser.Blob{}, s.saveAs("tokscope-report.html"))
}

// SaveApp downloads the whole app with the logs inside.
func (s *Session) SaveApp() {
	request := s.shared(wire.AppFile, "")
	s.await(func() func() {
		file, err := browser.AppFile()
		return func() {
			if err != nil {
				s.refuse("The app's own files could not be downloaded (" + err.Error() + "). Check the connection, then reload the page")
				return
			}
			s.export("Writing the app file", request, file, s.saveAs("tokscope-app.html"))
		}
	})
}

// CopyMarkdown copies the report as doc.Markdown or doc.Chat. With no clipboard, it is downloaded.
func (s *Session) CopyMarkdown(format doc.Format) {
	s.export("Writing Markdown", s.shared(wire.Report, format), browser.Blob{}, func(_ wire.Reply, blobs []browser.Blob) {
		s.await(func() func() {
			text, err := blobs[0].Text()
			if err != nil || browser.Copy(text) != nil {
				return func() { s.save("tokscope-report.md", blobs[0]) }
			}
			return func() { s.report("Markdown copied.") }
		})
	})
}

// CopyLink copies link.
func (s *Session) CopyLink(link string) {
	s.await(func() func() {
		outcome := "Link copied."
		if browser.Copy(link) != nil {
			outcome = "This browser does not let the page copy. Select the link and copy it yourself."
		}
		return func() { s.report(outcome) }
	})
}
