package text

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"tokscope/internal/model/scan"
)

// largestNotebook is the limit on a Jupyter notebook, which is read into memory.
const largestNotebook = 128 << 20

// isNotebook reports whether head begins a Jupyter notebook.
func isNotebook(head []byte) bool {
	return scan.HasPrefix(bytes.TrimLeft(head, " \t\r\n"), "{") && bytes.Contains(head, []byte(`"cells":`)) && bytes.Contains(head, []byte(`"cell_type":`))
}

type notebook struct {
	Cells []struct {
		Type    string `json:"cell_type"`
		Source  multiline
		Outputs []struct {
			Text      multiline
			Traceback []string
			Data      struct {
				Plain multiline `json:"text/plain"`
			}
		}
	}
}

// A multiline is a text that a notebook holds whole, or as a list of its lines.
type multiline string

func (m *multiline) UnmarshalJSON(b []byte) error {
	var lines []string
	if json.Unmarshal(b, &lines) != nil {
		return json.Unmarshal(b, (*string)(m))
	}
	*m = multiline(strings.Join(lines, ""))
	return nil
}

// notebookOutputs returns what a notebook's cells printed, under its headings, and without its code.
func notebookOutputs(r io.Reader) ([]byte, error) {
	limited := &io.LimitedReader{R: r, N: largestNotebook}
	var n notebook
	if err := json.NewDecoder(limited).Decode(&n); limited.N == 0 {
		return nil, errors.New("is a Jupyter notebook of more than 128 MiB, which is the limit. Copy out the cells' output")
	} else if err != nil {
		return nil, fmt.Errorf("is a damaged Jupyter notebook (%w). Copy out the cells' output", err)
	}
	var text []byte
	printed := false
	for _, cell := range n.Cells {
		start := len(text)
		if heading, _, _ := strings.Cut(string(cell.Source), "\n"); cell.Type == "markdown" && strings.HasPrefix(heading, "#") {
			text = append(text, heading...)
		}
		for _, out := range cell.Outputs {
			text = append(text, out.Text...) // a stream may go on in the next output
			for _, whole := range []string{string(out.Data.Plain), strings.Join(out.Traceback, "\n")} {
				if whole != "" {
					text = append(append(endLine(text), whole...), '\n')
				}
			}
			printed = printed || len(text) > start
		}
		if len(text) > start {
			text = append(endLine(text), '\n')
		}
	}
	if !printed {
		return nil, errors.New("is a Jupyter notebook whose cells have no output. Run them, and save it again")
	}
	return text, nil
}

func endLine(text []byte) []byte {
	if len(text) > 0 && text[len(text)-1] != '\n' {
		return append(text, '\n')
	}
	return text
}
