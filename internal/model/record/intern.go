package record

const (
	maxInterned = 1 << 18 // the look-up of stored texts starts afresh at this size
	// After so many new texts in a row a column is taken to hold ids, and only one in probeEvery is looked up.
	allNew, probeEvery = 256, 16
)

// recent holds a column's last texts, since logs repeat themselves.
type recent struct {
	texts [8]string
	cells [8]cell
	next  uint8
	fresh uint32 // how many texts in a row were new to the table
}

func (b *Builder) text(col Name, s string) cell  { return textCellOf(b, col, s) }
func (b *Builder) bytes(col Name, s []byte) cell { return textCellOf(b, col, s) }

func textCellOf[T string | []byte](b *Builder, col Name, s T) cell {
	if len(s) == 0 {
		return absent
	}
	r := b.recent[col]
	if r == nil {
		r = &recent{}
		b.recent[col] = r
	}
	for i := range r.texts {
		if known := r.texts[i]; len(known) == len(s) && known[len(s)-1] == s[len(s)-1] && known == string(s) {
			return r.cells[i]
		}
	}
	c, lookUp := absent, r.fresh < allNew || r.fresh%probeEvery == 0
	if lookUp {
		c = b.interned[string(s)]
	}
	r.fresh++
	if c != absent {
		r.fresh = 0
	} else {
		c = b.store([]byte(s))
		if lookUp {
			b.intern(c)
		}
	}
	r.texts[r.next], r.cells[r.next] = b.t.text(c), c
	r.next = (r.next + 1) % uint8(len(r.texts))
	return c
}

// intern lets later copies of a stored text be found.
func (b *Builder) intern(c cell) {
	if b.interned == nil || len(b.interned) == maxInterned {
		b.interned = map[string]cell{}
	}
	b.interned[b.t.text(c)] = c
}
