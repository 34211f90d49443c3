package jsondoc

import (
	"tokscope/internal/model/record"
)

// A key is a member's name. Objects repeat their neighbours' order, so each remembers the one after it.
type key struct {
	text     string
	quoted   string // as last written, with its colon and the space after that
	next     *key
	first    *key // of the object that is its value
	lastText string
}

type keys map[string]*key

func (ks keys) lookUp(text []byte) *key {
	k := ks[string(text)]
	if k == nil {
		if len(ks) >= record.MaxNames {
			clear(ks)
		}
		k = &key{text: string(text)}
		ks[k.text] = k
	}
	return k
}
