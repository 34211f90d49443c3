// Package redact hides what a log tells about its owner, before it is shared: user names in paths,
// host names, addresses, keys, GPU UUIDs, and prompt and reply text. A value gets the same
// stand-in wherever it occurs, lines keep their numbers, and figures are left alone.
package redact

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tokscope/internal/model/doc"
)

type kind uint8

const (
	userName kind = iota
	hostName
	ipAddress
	mailAddress
	secret
	gpuID
	conversation
	chosenWord
	kinds
)

var kindNames = [kinds]string{
	"user names", "host names", "IP addresses", "e-mail addresses", "keys and tokens", "GPU UUIDs",
	"prompts and replies", "your words",
}

const (
	maxExamples = 3
	exampleSize = 40
)

// A Redactor keeps the stand-ins for the logs of one share.
type Redactor struct {
	words    []string
	standIns [kinds]map[string]string
	examples [kinds][]string
	// names maps each user and host name to its kind, so that it is hidden wherever else it stands.
	names map[string]kind
}

// New returns a redactor that also hides the given words, in any letter case.
func New(words []string) *Redactor {
	r := &Redactor{names: map[string]kind{}}
	for _, w := range words {
		if w = strings.TrimSpace(w); w != "" {
			r.words = append(r.words, w)
		}
	}
	slices.SortFunc(r.words, func(a, b string) int { return len(b) - len(a) })
	for k := range r.standIns {
		r.standIns[k] = map[string]string{}
	}
	return r
}

// Options adjust a Copy.
type Options struct {
	// Transcript says that the log is a chat in a terminal, with replies between the timings.
	Transcript bool
	// InPlace hides a user or host name only where its place gives it away. Use it
	// where the name is also a word that the log's format needs.
	InPlace bool
}

// Copy writes src to dst, redacted. A name is hidden in every line from the one that gives it
// away, so copy to io.Discard first to have it hidden in the lines before as well.
func (r *Redactor) Copy(ctx context.Context, dst io.Writer, src io.Reader, opts Options) error {
	p := pass{Redactor: r, opts: opts}
	in, out := bufio.NewReaderSize(src, 256<<10), bufio.NewWriterSize(dst, 256<<10)
	var line []byte
	for {
		part, err := in.ReadSlice('\n')
		if line = append(line, part...); errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		body := bytes.TrimRight(line, "\r\n")
		_, _ = out.Write(p.wrapped(body)) // the buffer keeps its first error
		if _, err := out.Write(line[len(body):]); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		if line = line[:0]; err != nil {
			return out.Flush()
		}
	}
}

// String redacts a file name, a filter or other short text, with every name that has been hidden so far.
func (r *Redactor) String(s string) string {
	p := pass{Redactor: r}
	return string(p.hideWords(p.values([]byte(s))))
}

// Replaced lists what has been hidden.
func (r *Redactor) Replaced() []doc.Replaced {
	var list []doc.Replaced
	for k := range kinds {
		if n := len(r.standIns[k]); n > 0 {
			list = append(list, doc.Replaced{Kind: kindNames[k], Count: n, Examples: r.examples[k]})
		}
	}
	return list
}

// standIn returns what replaces a value. It has the value's shape, so that the line reads as before.
func (r *Redactor) standIn(k kind, value []byte) string {
	if s, ok := r.standIns[k][string(value)]; ok {
		return s
	}
	n := len(r.standIns[k]) + 1
	s := fmt.Sprintf([kinds]string{
		"user%d", "host%d", "192.0.2.%d", "person%d@example.com", "secret%d", "GPU-hidden%d", "hidden text %d", "hidden%d",
	}[k], n)
	switch {
	case k == ipAddress && bytes.IndexByte(value, ':') >= 0:
		s = fmt.Sprintf("2001:db8::%x:%x", n>>16, n&0xffff)
	case k == ipAddress && n > 254:
		s = fmt.Sprintf("240.%d.%d.%d", n>>16&255, n>>8&255, n&255)
	case (k == userName || k == hostName) && isDistinctive(value):
		r.names[string(value)] = k
	}
	r.standIns[k][string(value)] = s
	if len(r.examples[k]) < maxExamples {
		shown := exampleSize
		if k == secret {
			shown = 4
		}
		example := strings.ToValidUTF8(string(value[:min(len(value), shown)]), "")
		if len(value) > shown {
			example += "…"
		}
		r.examples[k] = append(r.examples[k], example)
	}
	return s
}

// isDistinctive reports whether a name is unlikely to be an ordinary word of a log.
func isDistinctive(name []byte) bool {
	return len(name) >= 3 && isLetter(name[0]) && !slices.Contains(commonNames, strings.ToLower(string(name)))
}

var commonNames = strings.Fields(`admin app cuda data debian default dev docker gpu home host linux llama llm local
	mac main model models node ollama python root run runner server system test ubuntu user users vllm web worker`)

// A pass is the state that carries from one line of a log to the next.
type pass struct {
	*Redactor
	opts    Options
	inReply bool
	inList  bool // within a JSON array of texts or token ids
	table   textColumns
	out     []byte
}

// wrapped redacts a line, looking inside it where Docker has wrapped it in JSON.
func (p *pass) wrapped(line []byte) []byte {
	const start = `{"log":`
	if bytes.HasPrefix(line, []byte(start+`"`)) {
		end := len(start) + 1 + closingQuote(line[len(start)+1:], `"`) + 1
		var inner string
		if end <= len(line) && json.Unmarshal(line[len(start):end], &inner) == nil {
			body := strings.TrimRight(inner, "\r\n")
			quoted, _ := json.Marshal(string(p.line([]byte(body))) + inner[len(body):]) // a string always marshals
			return slices.Concat([]byte(start), quoted, line[end:])
		}
	}
	return p.line(line)
}

func (p *pass) line(line []byte) []byte {
	if at, ok := p.conversationAt(line); ok {
		line = append(line[:at:at], p.standIn(conversation, line[at:])...)
	} else {
		line = p.table.hide(p.Redactor, line)
	}
	return p.hideWords(p.values(line))
}

func (p *pass) hideWords(line []byte) []byte {
	for _, w := range p.words {
		word := []byte(w)
		for i := 0; i+len(word) <= len(line); i++ {
			if (line[i]|0x20 == word[0]|0x20 || word[0] >= 0x80) && bytes.EqualFold(line[i:i+len(word)], word) {
				s := p.standIn(chosenWord, word)
				line = slices.Concat(line[:i], []byte(s), line[i+len(word):])
				i += len(s) - 1
			}
		}
	}
	return line
}
