// Package advice writes what to do about a finding. A tip names settings, such as the context length, and
// never an engine's options: those come from one table, in options.go. A tip is left out where the
// engine has no such option, or where the log shows that it is set already.
package advice

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A Tip is a sentence of advice.
type Tip struct {
	text    string
	changes []Change
	engines []string // empty for all
	except  []string
	skipped bool
}

// Say makes a tip. Its {} stands for the changes that apply, joined with "or", as in
//
//	Say("Lower {}.", Lower(Context), Lower(MicroBatch))
//
// If it has changes and none applies, the tip is left out.
func Say(text string, changes ...Change) Tip { return Tip{text: text, changes: changes} }

// For keeps a tip to some engines.
func (t Tip) For(engines ...string) Tip {
	t.engines = engines
	return t
}

// Except keeps a tip from some engines.
func (t Tip) Except(engines ...string) Tip {
	t.except = engines
	return t
}

// If leaves a tip out unless the condition holds.
func (t Tip) If(condition bool) Tip {
	t.skipped = t.skipped || !condition
	return t
}

// A Change is something to do to a setting.
type Change struct {
	setting Setting
	turn    doc.Turn
	value   string
	on      bool // give it the value that turns it on
	remove  bool
	ceiling float64 // 0 for none
	ifKnown bool
}

// Raise turns a setting up.
func Raise(s Setting) Change { return Change{setting: s, turn: doc.Raise} }

// Lower turns a setting down.
func Lower(s Setting) Change { return Change{setting: s, turn: doc.Lower} }

// Set names a setting. With To it applies unless the setting has that value.
func Set(s Setting) Change { return Change{setting: s} }

// Enable gives a setting its engine's value for "on". It applies unless the setting has that value.
func Enable(s Setting) Change { return Change{setting: s, on: true} }

// Remove names an option to leave out. The caller must know that it was given.
func Remove(s Setting) Change { return Change{setting: s, remove: true} }

// To gives the value to type. It must be a number or a constant, never text from a log.
func (c Change) To(value string) Change {
	c.value = value
	return c
}

// ToNumber is To for a number. Zero stands for unknown, and gives no value.
func (c Change) ToNumber(value float64) Change {
	if value == 0 {
		return c
	}
	return c.To(strconv.FormatFloat(value, 'f', -1, 64))
}

// UpTo leaves a change out where the setting has reached a ceiling.
func (c Change) UpTo(ceiling float64) Change {
	c.ceiling = ceiling
	return c
}

// IfKnown leaves a change out unless the log shows how the setting stands, since its default may be what is advised.
func (c Change) IfKnown() Change {
	c.ifKnown = true
	return c
}

// A Target is whom advice is for.
type Target struct {
	Engine string        // as record.Setup names it; empty where unknown
	Setup  *record.Setup // may be nil
}

// Write returns the tips that apply, with options in backticks, and those options.
func (t Target) Write(tips ...Tip) (string, []doc.Option) {
	var sentences []string
	var all []doc.Option
	for _, tip := range tips {
		if tip.skipped || slices.Contains(tip.except, t.Engine) || len(tip.engines) > 0 && !slices.Contains(tip.engines, t.Engine) {
			continue
		}
		var spelled []string
		for _, c := range tip.changes {
			o, ok := t.option(c)
			if !ok {
				continue
			}
			all = append(all, o)
			spelled = append(spelled, "`"+cmp.Or(o.Copy, o.Name)+"`")
		}
		if len(tip.changes) == 0 {
			sentences = append(sentences, tip.text)
		} else if len(spelled) > 0 {
			sentences = append(sentences, strings.Replace(tip.text, "{}", human.Either(spelled), 1))
		}
	}
	return strings.Join(sentences, " "), all
}

// Applies reports whether the engine has the option, and the log does not show that the change is made already.
func (t Target) Applies(c Change) bool {
	_, ok := t.option(c)
	return ok
}

// Current returns a setting's value as the log shows it, or "".
func (t Target) Current(s Setting) string {
	if t.Setup == nil {
		return ""
	}
	if read := currentValues[s]; read != nil && read(t.Setup) != "" {
		return read(t.Setup)
	}
	o, _ := lookUp(t.Engine, s)
	printed, _ := t.Setup.Option(cmp.Or(o.long, o.name))
	return printed.Value
}

func (t Target) option(c Change) (doc.Option, bool) {
	o, ok := lookUp(t.Engine, c.setting)
	if !ok || o.useless != nil && t.Setup != nil && o.useless(t.Setup) {
		return doc.Option{}, false
	}
	if c.remove {
		return doc.Option{Name: o.name}, true
	}
	if c.on {
		c.value = o.on
	}
	if c.isMade(t.Current(c.setting)) {
		return doc.Option{}, false
	}
	option := doc.Option{Name: o.name, Turn: c.turn}
	if c.value != "" || c.on {
		option.Copy = o.typed(c.value)
	}
	return option, true
}

// isMade reports whether a setting's current value leaves nothing to change.
func (c Change) isMade(current string) bool {
	if current == "" {
		return c.ifKnown
	}
	if c.on && (c.setting == KVCacheType || c.setting == ValueCacheType) {
		return !slices.Contains([]string{"auto", "f16", "bf16", "f32"}, current)
	}
	if c.on && slices.Contains([]string{"on", "true"}, strings.ToLower(current)) {
		return true
	}
	if c.on && c.setting == FlashAttention && current == "auto" {
		return true // the engine uses it wherever it can
	}
	has, err := strconv.ParseFloat(current, 64)
	if err != nil || c.turn == doc.Set {
		return strings.EqualFold(current, c.value)
	}
	wanted, err := strconv.ParseFloat(c.value, 64)
	if err != nil {
		return c.turn == doc.Lower && has == leastValues[c.setting] || c.ceiling > 0 && has >= c.ceiling
	}
	if c.turn == doc.Raise {
		return has >= wanted
	}
	return has <= wanted
}
