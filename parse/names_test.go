package parse_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/parse"
)

// A later stage that tests a format's name misses every format added after it. It must ask record.Traits.
func TestNoLaterStageTestsAFormatsName(t *testing.T) {
	for _, dir := range []string{"internal/analysis", "internal/output", "internal/share", "internal/engine", "internal/api", "internal/cli", "app", "wasm"} {
		err := filepath.WalkDir(filepath.Join(logtest.Root(), dir), func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				for _, place := range namesTested(t, path, nil) {
					t.Errorf("%s tests a format's name", place)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestTestsOfAFormatsNameAreFound(t *testing.T) {
	for code, want := range map[string]int{
		`_ = r.Format() == "table"`:                    1,
		`_ = strings.HasSuffix(r.Format(), "-server")`: 1,
		`_ = map[string]int{"llama-bench": 5}`:         1,
		`switch c.Format { case "vllm": }`:             1,
		`_ = a.Format() == b.Format()`:                 0,
		`_ = elem("table", "Run llama-bench again.")`:  0,
	} {
		if got := namesTested(t, "x.go", "package x\nfunc _() {"+code+"}"); len(got) != want {
			t.Errorf("%s: found %v, want %d", code, got, want)
		}
	}
}

// namesTested returns where a file holds a record's format against a literal, or keeps a list or a map of formats' names.
func namesTested(t *testing.T, path string, source any) (places []string) {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	formats := parse.Formats()
	// Words such as "table" and "vllm" have other uses, but a name with a hyphen in a list is a format's.
	isName := func(e ast.Expr) bool {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			e = pair.Key
		}
		word := literal(e)
		return strings.Contains(word, "-") && slices.ContainsFunc(formats, func(f parse.Format) bool { return f.Name == word })
	}
	isLiteral := func(e ast.Expr) bool { return literal(e) != "" }
	ast.Inspect(file, func(n ast.Node) bool {
		found := false
		switch n := n.(type) {
		case *ast.BinaryExpr:
			found = (n.Op == token.EQL || n.Op == token.NEQ) && (isName(n.Y) || isFormat(n.X) && isLiteral(n.Y))
		case *ast.CallExpr:
			found = len(n.Args) == 2 && isFormat(n.Args[0]) && isLiteral(n.Args[1])
		case *ast.CompositeLit:
			found = slices.ContainsFunc(n.Elts, isName)
		case *ast.SwitchStmt:
			found = isFormat(n.Tag) && slices.ContainsFunc(n.Body.List, func(s ast.Stmt) bool {
				return slices.ContainsFunc(s.(*ast.CaseClause).List, isLiteral)
			})
		}
		if found {
			places = append(places, files.Position(n.Pos()).String())
		}
		return true
	})
	return places
}

func isFormat(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) == 0 {
		e = call.Fun
	}
	selector, ok := e.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == "Format"
}

func literal(e ast.Expr) string {
	if lit, ok := e.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		s, _ := strconv.Unquote(lit.Value)
		return s
	}
	return ""
}
