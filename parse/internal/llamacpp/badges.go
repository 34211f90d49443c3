package llamacpp

import (
	"math"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// Unmarked is the family's format that has no string long enough for a mark. It takes its turn with the general readers.
var Unmarked = []format.Format{{Name: webUIFormat, Traits: webUITraits, New: func(sink *format.Sink) format.Reader { return &badges{sink: sink} }}}

// badges reads the statistics that the server's web page has shown since late 2025. A copy may put each on a line of its own.
//
//	Reading Generation 1,024 tokens 1min 12s 14.12 t/s     under a reply, of its generation
//	Reading Generation 600 tokens 1.0s 600.00 tokens/s     the same, of its prompt
//	Context: 1210/8192 (15%) Output: 1024/∞ 14.1 t/s       under the chat
type badges struct {
	sink    *format.Sink
	models  dialect.Models
	open    *record.Draft // a prompt's figures, to which those of its generation may be added
	through int           // the last line that was read
}

func (b *badges) Close() { dialect.Flush(b.sink, &b.open) }

func (b *badges) Line(l *text.Line) bool {
	if len(l.Text) == 0 || l.Number <= b.through {
		return len(l.Text) > 0
	}
	words, last := badgeWords(l)
	if words == nil {
		return false
	}
	figures, ok := readChatBar(words)
	if !ok {
		figures, ok = b.readReply(l, words)
	}
	if !ok {
		return false
	}
	const longestGap = 2 // lines between the two phases of one reply
	if figures.phase == dialect.Prefill || l.Number-b.through > longestGap {
		b.Close()
	}
	if b.open == nil {
		b.open = b.sink.Draft(webUIFormat, record.Request, l.Number)
		b.open.Scope = b.models.Scope(b.sink, record.EngineLlamaCpp, "", l.Number)
	}
	b.open.Set(figures.phase.Tokens, figures.tokens)
	b.open.Set(figures.phase.Speed, figures.rate)
	b.open.Set(record.ContextTokens, dialect.Positive(figures.depth))
	dialect.CiteThrough(b.open, l, last)
	if figures.phase == dialect.Decode {
		b.Close()
	}
	b.sink.UseForEngine(l.Number, last)
	b.through = last
	return true
}

// badgeFigures are those of one phase. The depth is 0 where it is not shown.
type badgeFigures struct {
	phase               dialect.Phase
	tokens, rate, depth float64
}

var badgeSpeedUnits = []string{" t/s", " tokens/s", " tokens/sec"}

// badgeWords returns the words from l up to a speed's unit, and the number of that line; or nil.
func badgeWords(l *text.Line) (words []string, last int) {
	const longestLine, mostWords = 160, 12
	if len(l.Text) > longestLine || !scan.HasAnySuffix(l.Text, "Reading", "Generation", " tokens", "%)") && !scan.HasAnySuffix(l.Text, badgeSpeedUnits...) {
		return nil, 0
	}
	for skipped := 0; l != nil && len(l.Text) <= longestLine && len(words) < mostWords && skipped < text.Lookahead; skipped++ {
		words = append(words, strings.Fields(string(l.Text))...)
		if len(words) > 3 && scan.HasAnySuffix(l.Text, badgeSpeedUnits...) {
			return words, l.Number
		}
		l = l.Next()
	}
	return nil, 0
}

// readChatBar reads the figures under the chat, whose context holds the output too.
func readChatBar(words []string) (badgeFigures, bool) {
	at := slices.Index(words, "Output:")
	rate, ok := scan.Number(words[len(words)-2])
	if words[0] != "Context:" || at != 3 || !ok || !strings.Contains(words[1], "/") {
		return badgeFigures{}, false
	}
	held, _ := scan.Int(words[1])
	output, _ := scan.Int(words[at+1])
	return badgeFigures{dialect.Decode, float64(output), rate, float64(held - output)}, true
}

// readReply reads the figures under a reply. Only the speed's unit tells their phase.
// The time is rounded down, and serves only to show that the three belong together.
func (b *badges) readReply(l *text.Line, words []string) (badgeFigures, bool) {
	const speedRounding = 0.01 // as a share
	at, speed := slices.Index(words, "tokens"), len(words)-2
	if at < 1 || at+1 >= speed {
		return badgeFigures{}, false
	}
	head, count := words[:at-1], words[at-1]
	if at > 1 && len(count) == 3 && len(words[at-2]) <= 3 { // "1 024"
		head, count = words[:at-2], words[at-2]+count
	}
	tokens, isCount := new(scan.Notation).Cell(count, true)
	duration := strings.Join(words[at+1:speed], "")
	seconds, n := scan.Duration(duration)
	rate, isRate := scan.Number(words[speed])
	hasButtons := slices.Contains(head, "Reading") && slices.Contains(head, "Generation")
	if !isCount || n != len(duration) || !isRate || math.Abs(tokens/rate-seconds) > 1+seconds*speedRounding || len(head) > 0 && !hasButtons {
		return badgeFigures{}, false
	}
	phase := dialect.Decode
	switch unit := words[speed+1]; {
	case unit == "t/s":
	case !hasButtons && b.through == 0 && !generationAhead(l):
		return badgeFigures{}, false // any script might print this
	case strings.Contains(duration, ".") && strings.IndexByte(duration, '.') == len(duration)-len(".00s"):
		b.sink.Problem(l.Number, "This version of llama-server's page prints the prompt's figures and the reply's alike. They were read as the reply's.")
	default:
		phase = dialect.Prefill
	}
	return badgeFigures{phase: phase, tokens: tokens, rate: rate}, true
}

// generationAhead reports whether the badges of a generation follow l.
func generationAhead(l *text.Line) bool {
	for next := range l.Ahead() {
		if words, _ := badgeWords(next); words != nil && words[1] == "tokens" && words[len(words)-1] == "t/s" {
			return true
		}
	}
	return false
}
