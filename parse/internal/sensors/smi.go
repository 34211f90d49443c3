package sensors

import (
	"bytes"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// smi is the state of the table that plain `nvidia-smi` prints. Each GPU has a line with its index
// and name, and then one with its readings.
type smi struct {
	inTable     bool
	index, name string
	driver      record.Value
	date        clock.Stamp // from the line above the table
	// The first table is timed only if another follows: alone, it is a part of a bug report, and not of the log.
	first     []smiSample
	firstDate clock.Stamp
	tables    int
}

type smiSample struct {
	draft *record.Draft
	index string
}

func (n *nvidia) smiLine(l *text.Line, b []byte) bool {
	s, next := &n.smi, l.Next()
	switch {
	case b[0] == '+' && next != nil && dialect.Has(next.Text, "| NVIDIA-SMI "):
		return true
	case next != nil && next.Next() != nil && scan.HasPrefix(next.Text, "+--") && dialect.Has(next.Next().Text, "| NVIDIA-SMI "):
		w, width := clock.Read(b)
		s.date = new(clock.Calendar).Stamp(w)
		return width > 0
	case scan.HasPrefix(b, "| NVIDIA-SMI "):
		n.beginSMI(b)
		return true
	case !s.inTable:
		return false
	case b[0] != '|' && b[0] != '+' || scan.HasPrefix(b, "| ") && next != nil && scan.HasPrefix(next.Text, "| --"):
		s.inTable = false
		return false
	}
	cells := bytes.Split(b, []byte("|"))
	if len(cells) != 5 {
		return true
	}
	hasBusID := bytes.Count(cells[2], []byte(":")) == 2
	if left := strings.Fields(string(cells[1])); hasBusID && len(left) > 2 {
		s.index, s.name = left[0], strings.Join(left[1:len(left)-1], " ")
	} else if s.index != "" {
		n.smiReadings(l, cells[1:4])
		s.index = ""
	}
	return true
}

func (n *nvidia) beginSMI(title []byte) {
	s := &n.smi
	rest, _ := scan.After(title, "Driver Version:")
	version, _ := dialect.Word(rest)
	s.inTable, s.driver, s.index = true, record.Str(string(version)), ""
	s.tables++
	if s.tables == 1 {
		s.firstDate = s.date
	} else {
		n.releaseSMI(s.firstDate)
	}
}

func (n *nvidia) releaseSMI(at clock.Stamp) {
	for _, sample := range n.smi.first {
		n.gpus.get(sample.index, true).place(sample.draft, at)
		n.sink.Add(sample.draft)
	}
	n.smi.first = nil
}

// smiReadings reads "30% 55C P2 60W / 170W", "11800MiB / 12288MiB" and "28% Default".
func (n *nvidia) smiReadings(l *text.Line, cells [][]byte) {
	s := &n.smi
	d := n.sink.Draft(nvidiaName, record.Sample, l.Number)
	d.Cite(l.Previous)
	d.Put("name", record.Str(s.name))
	d.Put("driver_version", s.driver)
	used, limit, _ := bytes.Cut(bytes.ReplaceAll(cells[0], []byte("N/A"), []byte("-")), []byte("/"))
	memory, total, _ := bytes.Cut(cells[1], []byte("/"))
	for _, r := range [...]struct {
		text         []byte
		suffix, name string
		quantity     quantity
	}{
		{used, "C", "temperature.gpu", celsius}, {used, "W", "power.draw [W]", watts}, {limit, "W", "power.limit [W]", quantity{}},
		{memory, "MiB", "memory.used [MiB]", mebibytes}, {total, "MiB", "memory.total [MiB]", quantity{}}, {cells[2], "%", "utilization.gpu [%]", busy},
	} {
		for word := range bytes.FieldsSeq(r.text) {
			if v, width := scan.Float(word); width > 0 && string(word[width:]) == r.suffix {
				d.Put(r.name, record.Num(v))
				r.quantity.set(d, v)
			}
		}
	}
	if s.tables == 1 {
		s.first = append(s.first, smiSample{d, s.index})
		return
	}
	n.gpus.get(s.index, true).place(d, s.date)
	n.sink.Add(d)
}
