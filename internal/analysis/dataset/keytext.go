package dataset

import "tokscope/internal/model/record"

// KeyText makes a group's key fit for a map.
func KeyText(key []record.Value) string {
	var b []byte
	for _, v := range key {
		b = append(v.AppendJSON(b), ',')
	}
	return string(b)
}
