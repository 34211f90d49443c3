package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"tokscope/internal/output/chart"
	"tokscope/static"
)

// parts are what both the site and the one-file app are made of.
type parts struct {
	binary  []byte
	runtime string            // the wasm_exec.js of the toolchain that built the binary
	static  map[string]string // by file name
}

func build(dir string) error {
	p, err := gather()
	if err != nil {
		return err
	}
	files := p.site()
	if files["tokscope.html"], err = p.oneFile(); err != nil {
		return err
	}
	return write(dir, files)
}

func gather() (parts, error) {
	p := parts{static: map[string]string{}}
	entries, err := fs.ReadDir(static.Files, ".")
	if err != nil {
		return p, err
	}
	for _, entry := range entries {
		content, err := static.Files.ReadFile(entry.Name())
		if err != nil {
			return p, err
		}
		p.static[entry.Name()] = string(content)
	}
	root, err := goOutput("env", "GOROOT")
	if err != nil {
		return p, err
	}
	runtime, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return p, err
	}
	p.runtime = string(runtime)
	p.binary, err = compile()
	return p, err
}

func (p parts) style() string {
	return p.static["base.css"] + p.static["page.css"] + p.static["document.css"] + chart.CSS
}

func (p parts) workerScript() string { return p.runtime + p.static["worker.js"] }

// pageScript joins the page's scripts. origin is the one that knows where the other parts are.
func (p parts) pageScript(origin string) string {
	return "(() => {\n" + p.runtime + origin + p.static["intake.js"] + p.static["loader.js"] + "})();\n"
}

// version changes whenever any part does.
func (p parts) version() string {
	sum := sha256.Sum256(fmt.Append(nil, sha256.Sum256(p.binary), p.runtime, p.static, p.style(), p.shell()))
	return fmt.Sprintf("%x", sum[:5])
}

// fill replaces each {{name}} in template, given names and values in turn.
func fill(template string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		pairs[i] = "{{" + pairs[i] + "}}"
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

var versioned = regexp.MustCompile(`^[a-z]+\.[0-9a-f]{10}\.[a-z]+$`)

// write puts the files in dir, and removes those of earlier versions.
func write(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if versioned.MatchString(entry.Name()) {
			if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return writeFiles(dir, files)
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
