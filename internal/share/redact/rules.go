package redact

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// A rule looks at or just after a word. It is tried only where its conditions hold, and one that is empty always does.
type rule struct {
	// find is given the word line[i:end]. If it finds something, it returns where to go on; else 0.
	find                 func(p *pass, i, end int) int
	before, first, after string // the bytes that may precede, begin and follow the word
	inLine               string // a text that the line must hold
}

const (
	letters   = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	hexDigits = "0123456789abcdefABCDEF"
)

// rules are tried in this order.
var rules = [...]rule{
	{find: (*pass).findAccount, after: "@.+-", inLine: "@"},
	{find: (*pass).findURL, after: ":"},
	{find: (*pass).findAddress, first: hexDigits, after: ".:"},
	{find: (*pass).findGPUID, first: "GM", after: "-"},
	{find: (*pass).findPrefixedKey, first: initials(keyPrefixes)},
	{find: (*pass).findInDrive, first: letters, after: ":"},
	{find: (*pass).findInPath, before: `/\`},
	{find: (*pass).findAfterPhrase, first: initials(slices.Collect(maps.Keys(phrases))), after: " "},
	{find: (*pass).findKeyed, first: letters, after: `=: "'\`},
	{find: (*pass).findDomain, after: `.-\`},
	{find: (*pass).findNCCLHost, first: letters, after: ":.-", inLine: "] NCCL "},
	{find: (*pass).findKnownName},
}

func initials(words []string) (first string) {
	for _, w := range words {
		first += w[:1]
	}
	return first
}

// A ruleSet has a bit for each of some rules.
type ruleSet uint16

const (
	knownNameRule ruleSet = 1 << (len(rules) - 1)
	allRules              = 2*knownNameRule - 1
)

// ruleIndex has, for each byte, the rules that allow it before a word, as its first and after it.
var ruleIndex = func() (index struct{ before, first, after [256]ruleSet }) {
	for k, r := range rules {
		for sets, allowed := range map[*[256]ruleSet]string{&index.before: r.before, &index.first: r.first, &index.after: r.after} {
			for c := range sets {
				if allowed == "" || strings.IndexByte(allowed, byte(c)) >= 0 {
					sets[c] |= 1 << k
				}
			}
		}
	}
	return index
}()

// rulesForLine returns those of some rules that can find anything in the line in hand.
func (p *pass) rulesForLine(set ruleSet) ruleSet {
	if len(p.names) == 0 || p.inPlace {
		set &^= knownNameRule
	}
	for k := range rules {
		if text := rules[k].inLine; text != "" && set&(1<<k) != 0 && !bytes.Contains(p.line, []byte(text)) {
			set &^= 1 << k
		}
	}
	return set
}
