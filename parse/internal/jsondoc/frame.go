package jsondoc

import (
	"slices"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

// frameRows returns the rows of a data frame that was saved by column, as in {"a": {"0": 1, "1": 2},
// "b": {"0": 3, "1": 4}}, or as {"columns": ["a", "b"], "data": [[1, 3], [2, 4]]}. Else it returns nil.
func frameRows(o *format.JSON) []format.JSON {
	if names, data := o.Get("columns").List(), o.Get("data").List(); len(names) > 0 {
		if slices.ContainsFunc(data, func(row format.JSON) bool { return len(row.List()) != len(names) }) {
			return nil
		}
		return transposed(len(data), len(names), func(row, column int) (string, format.JSON) { return names[column].Text(), data[row].Items[column] })
	}
	if len(o.Items) < 2 || len(o.Items[0].Items) < 2 {
		return nil
	}
	index := o.Items[0].Items
	for _, column := range o.Items {
		if column.Shape != format.Object || isIndex(column.Key) ||
			!slices.EqualFunc(column.Items, index, func(a, b format.JSON) bool { return a.Key == b.Key && isIndex(a.Key) && a.Shape == format.Scalar }) {
			return nil
		}
	}
	if index[0].Key != "0" {
		return nil // sizes or percentiles
	}
	return transposed(len(index), len(o.Items), func(row, column int) (string, format.JSON) { return o.Items[column].Key, o.Items[column].Items[row] })
}

func isIndex(key string) bool {
	_, ok := scan.Whole(key)
	return ok
}

func transposed(rows, columns int, cell func(row, column int) (string, format.JSON)) []format.JSON {
	var all []format.JSON
	for row := range rows {
		items := make([]format.JSON, columns)
		for column := range items {
			name, item := cell(row, column)
			item.Key = name
			items[column] = item
		}
		all = append(all, format.JSON{Shape: format.Object, Line: items[0].Line, EndLine: items[0].Line, Items: items})
	}
	return all
}
