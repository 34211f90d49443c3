package sensors

import (
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

var carbonQuantities = map[string]quantity{"duration": {record.WindowS, scan.Seconds}, "energy_consumed": {record.EnergyJ, scan.KilowattHours}}

// codeCarbon reads emissions.csv, which has the totals of a run in each row. Its energies are in
// kWh, and its powers are the last readings in older versions, so the mean power is worked out.
type codeCarbon struct {
	sink     *format.Sink
	columns  []string
	runs     int
	notation scan.Notation
	dates    dateColumn
}

func (c *codeCarbon) Close() { c.dates.close(c.sink) }

func (c *codeCarbon) Header(h format.Header) format.RowReader {
	names := dialect.Keys(h.Cells)
	if !slices.Contains(names, "energy_consumed") || !slices.Contains(names, "emissions") {
		return nil
	}
	c.columns = names
	return c
}

func (c *codeCarbon) Row(cells []string, l *text.Line) {
	if l.Unended && len(cells) > 0 {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > 0 && strings.EqualFold(cells[0], "total") {
		return // a spreadsheet's sum of the rows above
	}
	c.runs++
	d := c.sink.Draft(carbonName, record.Summary, l.Number)
	d.SetText(record.Meter, "CodeCarbon")
	for i, cell := range cells[:min(len(cells), len(c.columns))] {
		v, isNumber := c.notation.Cell(cell, false)
		name := c.columns[i]
		switch {
		case name == "timestamp":
			d.Stamp(c.dates.stamp(c.sink, cell, l.Number))
		case name == "project_name":
			d.SetText(record.Section, cell+", run "+strconv.Itoa(c.runs))
		case isNumber:
			carbonQuantities[name].set(d, v)
		default:
			carbonQuantities[name].reportText(c.sink, l.Number, cell)
		}
		if isNumber && name != "codecarbon_version" {
			d.Put(name, record.Num(v))
		} else {
			d.Put(name, record.Str(cell))
		}
	}
	if joules, ok := d.Num(record.EnergyJ); ok {
		seconds, _ := d.Num(record.WindowS)
		d.Set(record.PowerW, joules/seconds)
	}
	c.sink.Add(d)
}
