package session

import (
	"slices"
	"strings"
	"time"

	"tokscope/app/host"
	"tokscope/app/wire"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/share/bundle"
)

// Sharing is the state of the Share dialog.
type Sharing struct {
	Redaction api.Redaction
	Typed     string // the words to hide, as the box shows them
	Exhibit   string // the key of the chart or table to save
	Outcome   string // of the last button
}

// OpenSharing opens the Share dialog, with the last redaction's further words but with redaction on.
func (s *Session) OpenSharing() {
	s.act()
	s.Sharing = &Sharing{Redaction: api.Redaction{Words: s.hidden}, Typed: strings.Join(s.hidden, ", ")}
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

// TypeHiddenWords takes the words to hide from a list with commas.
func (s *Session) TypeHiddenWords(list string) {
	r := s.Sharing.Redaction
	r.Words = api.SplitList(list)
	s.Sharing.Typed = list
	s.Redact(r)
}

// HideWord adds one word to those that shares hide.
func (s *Session) HideWord(word string) {
	s.TypeHiddenWords(strings.Join(append(slices.Clip(s.hidden), word), ", "))
}

// Linkable reports whether a link is worth trying.
func (s *Session) Linkable() bool { return s.size() <= bundle.MaxLinkText }

// sharingNeeds returns the requests behind the Share dialog.
func (s *Session) sharingNeeds() []wire.Request {
	switch {
	case s.Sharing == nil:
		return nil
	case s.Linkable():
		return []wire.Request{s.shared(wire.Disclosure, ""), s.shared(wire.Link, "")}
	}
	return []wire.Request{s.shared(wire.Disclosure, "")}
}

// Disclosure returns the latest text of the share, or nil. It stays in view while the next is made.
func (s *Session) Disclosure() *doc.Disclosure { return s.Answer(wire.Disclosure).Disclosure }

// Link returns the link for the view and the redaction as they are now, or nil.
func (s *Session) Link() *wire.SharedLink {
	for _, reply := range s.replies() {
		if reply.Link != nil {
			return reply.Link
		}
	}
	return nil
}

// report says what a press has done: in the Share dialog, or else for a few seconds on the page.
func (s *Session) report(outcome string) {
	const shownFor = 5 * time.Second
	if s.Sharing != nil {
		s.Sharing.Outcome = outcome
		return
	}
	s.Outcome = outcome
	s.host.Loop.After(shownFor, func() {
		if s.Outcome == outcome {
			s.Outcome = ""
		}
	})
}

// A delivery hands the user what the engine made.
type delivery func(wire.Reply, []host.Blob)

// export queues a request whose answer is for the user to take away.
func (s *Session) export(label string, r wire.Request, blob host.Blob, deliver delivery) {
	s.act()
	s.report("")
	s.queue = append(s.queue, newTask(label, r, blob, func(reply wire.Reply, blobs []host.Blob) {
		if reply.Failure != "" {
			s.refuse(sentence(reply.Failure))
			return
		}
		deliver(reply, blobs)
	}))
	s.advance()
}

// shared returns a request about the work as others are to see it. Outside the Share dialog it is redacted.
func (s *Session) shared(op wire.Op, format doc.Format) wire.Request {
	redaction := api.Redaction{Words: s.hidden}
	if s.Sharing != nil {
		redaction = s.Sharing.Redaction
	}
	damage := map[string]string{}
	for _, src := range s.Sources {
		if src.Damage != "" {
			damage[src.Name] = src.Damage
		}
	}
	return wire.Request{Op: op, View: s.sharedView(), Format: format, Redaction: redaction, Damage: damage}
}

// SaveReport downloads the HTML report.
func (s *Session) SaveReport() {
	s.export("Writing the report", s.shared(wire.Report, doc.HTML), nil, s.saveAs("tokscope-report.html"))
}

// SaveApp downloads the whole app with the logs inside.
func (s *Session) SaveApp() {
	request := s.shared(wire.AppFile, "")
	s.await(func() func() {
		file, err := s.host.Files.AppFile()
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
	finishCopy := s.host.Files.Copy()
	s.export("Writing Markdown", s.shared(wire.Report, format), nil, func(_ wire.Reply, blobs []host.Blob) {
		s.await(func() func() {
			if finishCopy(blobs[0]) != nil {
				return func() { s.save("tokscope-report.md", blobs[0]) }
			}
			return func() { s.report("Markdown copied.") }
		})
	})
}

// CopyLink copies link.
func (s *Session) CopyLink(link string) { s.copyText(link, "Link copied.") }

// Copy copies a few words, such as an option to type.
func (s *Session) Copy(text string) { s.copyText(text, "Copied "+text) }

func (s *Session) copyText(text, success string) {
	s.act()
	finishCopy, blob := s.host.Files.Copy(), s.host.Files.NewBlob([]byte(text))
	s.await(func() func() {
		outcome := success
		if finishCopy(blob) != nil {
			outcome = "This browser does not let the page copy. Select the text and copy it yourself."
		}
		return func() { s.report(outcome) }
	})
}
