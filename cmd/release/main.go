// Release writes the archives of a release to release/: the site, the one-file app and the
// command for each system, with their checksums. Run it from the top folder, after `make site`.
package main

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const outDir = "release"

// A file is an archive's entry, or a file of the release.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release's version")
	flag.Parse()
	if err := release(cmp.Or(*version, "dev")); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(version string) error {
	files, err := siteFiles(os.DirFS("dist"), version)
	if err != nil {
		return err
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			f, err := commandArchive(version, system, arch)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, arch, err)
			}
			files = append(files, f)
		}
	}
	if err := os.RemoveAll(outDir); err != nil {
		return err
	}
	if err := os.Mkdir(outDir, 0o755); err != nil {
		return err
	}
	for _, f := range append(files, checksums(files)) {
		if err := os.WriteFile(filepath.Join(outDir, f.name), f.data, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(outDir, f.name))
	}
	return nil
}

// siteFiles returns the site as an archive, and the one-file app.
func siteFiles(dist fs.FS, version string) ([]file, error) {
	var entries []file
	err := fs.WalkDir(dist, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(dist, name)
		entries = append(entries, file{name, 0o644, data})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the site (run `make site` first): %w", err)
	}
	app, err := fs.ReadFile(dist, "tokscope.html")
	if err != nil {
		return nil, err
	}
	site, err := zipped(entries)
	return []file{{name: "tokscope-" + version + "-site.zip", data: site}, {name: "tokscope-" + version + ".html", data: app}}, err
}

func commandArchive(version, system, arch string) (file, error) {
	program, suffix, pack := "tokscope", ".tar.gz", tarred
	if system == "windows" {
		program, suffix, pack = "tokscope.exe", ".zip", zipped
	}
	path := filepath.Join("bin", system+"-"+arch, program)
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", path, "./cmd/tokscope")
	build.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return file{}, err
	}
	entries := []file{{name: program, mode: 0o755}, {name: "LICENSE", mode: 0o644}, {name: "README.md", mode: 0o644}}
	for i, from := range []string{path, "LICENSE", "README.md"} {
		var err error
		if entries[i].data, err = os.ReadFile(from); err != nil {
			return file{}, err
		}
	}
	data, err := pack(entries)
	return file{name: fmt.Sprintf("tokscope-%s-%s-%s%s", version, system, arch, suffix), data: data}, err
}

// checksums returns a list that `sha256sum -c` reads.
func checksums(files []file) file {
	list := file{name: "SHA256SUMS"}
	for _, f := range files {
		list.data = fmt.Appendf(list.data, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	return list
}
