package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"tokscope/internal/share/bundle"
)

const (
	sitePolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; " +
		"style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; manifest-src 'self'; base-uri 'none'; form-action 'none'"
	oneFilePolicy = "default-src 'none'; script-src '{{hash}}' 'wasm-unsafe-eval'; worker-src blob:; " +
		"style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"
)

// site returns the site's files by name. Those that must match one another have the version in
// their names, so that no cache can mix two versions.
func (p parts) site() map[string]string {
	version := p.version()
	name := func(base, extension string) string { return base + "." + version + "." + extension }
	binary, worker, shell := name("tokscope", "wasm"), name("worker", "js"), name("shell", "txt")
	script, style := name("page", "js"), name("style", "css")
	files := map[string]string{
		binary: string(p.binary),
		worker: p.workerScript(),
		shell:  p.shell(),
		script: p.pageScript(fill(p.static["site.js"], "binary", binary, "worker", worker, "shell", shell)),
		style:  p.style(),
	}
	for _, name := range []string{"manifest.webmanifest", "icon.svg", "icon-192.png", "icon-512.png"} {
		files[name] = p.static[name]
	}
	kept := strings.Join(slices.Sorted(maps.Keys(files)), " ")
	files["service-worker.js"] = fill(p.static["service-worker.js"], "version", version, "files", kept)
	files["index.html"] = fill(p.static["index.html"],
		"policy", sitePolicy,
		"head", `<link rel="stylesheet" href="`+style+`">
<link rel="icon" href="icon.svg">
<link rel="apple-touch-icon" href="icon-192.png">
<link rel="manifest" href="manifest.webmanifest">`,
		"scripts", `<script src="`+script+`"></script>`)
	return files
}

// shell is the one-file app less its binary. The site holds it, so that the page can write that
// app offline without keeping the binary twice.
func (p parts) shell() string {
	script := p.pageScript(fill(p.static["onefile.js"], "bundle-id", bundle.BlockID))
	script = strings.ReplaceAll(script, "\r\n", "\n") // a browser does so before it takes the hash
	hash := sha256.Sum256([]byte(script))
	icon := base64.StdEncoding.EncodeToString([]byte(p.static["icon.svg"]))
	return fill(p.static["index.html"],
		"policy", fill(oneFilePolicy, "hash", "sha256-"+base64.StdEncoding.EncodeToString(hash[:])),
		"head", `<link rel="icon" href="data:image/svg+xml;base64,`+icon+`">
<style>`+p.style()+`</style>`,
		"scripts", bundle.EmptyBlock+`
<script type="text/plain" id="binary">{{binary-slot}}</script>
<script type="text/plain" id="worker">`+p.workerScript()+`</script>
<script>`+script+`</script>`)
}

func (p parts) oneFile() (string, error) {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	if _, err := z.Write(p.binary); err != nil {
		return "", err
	}
	if err := z.Close(); err != nil {
		return "", err
	}
	return fill(p.shell(), "binary-slot", base64.StdEncoding.EncodeToString(packed.Bytes())), nil
}
