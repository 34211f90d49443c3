// Package redact writes a log as others are to see it. It leaves out the lines that no result comes from,
// and in the rest replaces names, addresses, keys, prompts and replies. A value gets the same stand-in
// wherever it occurs, lines keep their numbers, and figures are left alone.
package redact

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"unicode/utf8"

	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
)

// A kind is a sort of private value.
type kind uint8

const (
	userName kind = iota
	hostName
	folderName
	ipAddress
	mailAddress
	secret
	gpuID
	conversation
	tokenID
	chosenWord
	kindCount
)

// kinds gives each kind its name in the list of what was replaced, and the pattern of its stand-ins.
var kinds = [kindCount]struct{ title, standIn string }{
	userName:     {"user names", "user%d"},
	hostName:     {"host names", "host%d"},
	folderName:   {"folder names", "folder%d"},
	ipAddress:    {"IP addresses", "192.0.2.%d"},
	mailAddress:  {"e-mail addresses", "person%d@example.com"},
	secret:       {"keys and tokens", "secret%d"},
	gpuID:        {"GPU UUIDs", "GPU-hidden%d"},
	conversation: {"prompts and replies", "hidden text %d"},
	tokenID:      {"token ids", "0"},
	chosenWord:   {"your words", "hidden%d"},
}

// longText is the length past which analysis takes a text for prose, and not for the label of a run.
// The stand-in of such a text is as long, so that the runs are grouped as before.
const longText = 40

// A Redactor keeps the stand-ins for the logs of one share.
type Redactor struct {
	words    []text.Search // that the user chose, the longest first
	lengths  []int         // of each of words
	standIns [kindCount]map[string]string
	// names has each user and host name that a line gave away, in lower case, so that it is hidden wherever else it stands.
	names      map[string]kind
	nameStarts [256]bool // the bytes that one of them can begin with
}

// New returns a redactor that also hides the given words, in any letter case.
func New(words []string) *Redactor {
	r := &Redactor{names: map[string]kind{}}
	for _, w := range slices.SortedStableFunc(slices.Values(words), func(a, b string) int { return len(b) - len(a) }) {
		w = strings.TrimSpace(w)
		if w != "" {
			r.words = append(r.words, text.NewSearch(w))
			r.lengths = append(r.lengths, len(w))
		}
	}
	for k := range r.standIns {
		r.standIns[k] = map[string]string{}
	}
	return r
}

// String redacts a file name, a filter or other short text, with every name that has been learnt.
func (r *Redactor) String(s string) string {
	p := pass{Redactor: r, line: []byte(s)}
	p.findValues(len(s), allRules)
	p.learn()
	p.found = p.found[:0]
	p.findValues(len(s), allRules)
	p.findChosenWords()
	return string(p.replaced(nil))
}

// Replaced counts the distinct values that have been replaced.
func (r *Redactor) Replaced() []doc.Replaced {
	var list []doc.Replaced
	for k, standIns := range r.standIns {
		if len(standIns) > 0 {
			list = append(list, doc.Replaced{Kind: kinds[k].title, Count: len(standIns)})
		}
	}
	return list
}

// standIn returns what replaces a value. It has the value's shape, so that the line reads as before.
func (r *Redactor) standIn(k kind, value []byte) string {
	key := identity(k, value)
	if s, ok := r.standIns[k][key]; ok {
		return s
	}
	s := newStandIn(k, len(r.standIns[k])+1, value)
	r.standIns[k][key] = s
	return s
}

// identity is equal for the values that share a stand-in. It is short, however long a prompt is.
func identity(k kind, value []byte) string {
	switch {
	case k == userName || k == hostName || k == chosenWord:
		return strings.ToLower(string(value))
	case len(value) > longText:
		sum := fnv.New128a()
		_, _ = sum.Write(value) // a hash takes every write
		return string(sum.Sum(nil))
	}
	return string(value)
}

func newStandIn(k kind, n int, value []byte) string {
	const lastInBlock = 254 // of 192.0.2.0/24
	switch {
	case k == tokenID:
		return kinds[k].standIn
	case k == ipAddress && bytes.IndexByte(value, ':') >= 0:
		return fmt.Sprintf("2001:db8::%x:%x", n>>16, n&0xffff)
	case k == ipAddress && n > lastInBlock:
		return fmt.Sprintf("240.%d.%d.%d", n>>16&255, n>>8&255, n&255)
	case k != conversation:
		return fmt.Sprintf(kinds[k].standIn, n)
	}
	s := fmt.Sprintf(kinds[k].standIn, n)
	if len(value) > longText {
		s += " in place of a longer passage"
	}
	if bytes.IndexByte(value, ' ') < 0 {
		s = strings.ReplaceAll(s, " ", "-")
	}
	return s
}

// learnName has a user or host name hidden wherever it stands, unless it is likely to be an ordinary word of a log.
func (r *Redactor) learnName(k kind, name []byte) {
	const shortest = 3
	for word := range bytes.FieldsSeq(name) {
		lower := strings.ToLower(string(word))
		if _, known := r.names[lower]; !known && len(word) >= shortest && !isDigit(word[0]) && !commonNames[lower] {
			r.names[lower] = k
			for c := range r.nameStarts {
				r.nameStarts[c] = r.nameStarts[c] || c >= utf8.RuneSelf || byte(c)|0x20 == lower[0]|0x20
			}
		}
	}
}

var commonNames = wordSet(`admin administrator agent anonymous api app assistant auto build centos client cpu ec2-user fedora cuda data debian default
	dev docker error gpu guest home host hub info invalid linux llama llm local localhost mac main master metal mlx model models
	nobody node ollama python qwen root run runner server service sglang system test ubuntu unknown user users vllm web worker`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}
