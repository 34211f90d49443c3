package redact

import (
	"bytes"
	"strings"
)

var (
	// homeFolders hold a folder for each user.
	homeFolders = wordSet("home home1 home2 home3 homes users media scratch")
	// storageRoots are where people keep their own files. The first folder below with a name of its own is hidden.
	storageRoots = wordSet("mnt data data0 data1 data2 nfs gpfs lustre export volumes work workspace storage projects project srv")
	// ordinaryFolders say nothing about their owner.
	ordinaryFolders = wordSet(`ai app apps bin build cache checkpoints code dev gguf hf hub huggingface lib llama llama.cpp llm llms local
		log logs model models ollama opt programdata public shared src system tmp usr var venv vllm sglang weights windows`)
	// userSuffixed begin the names of temporary folders that end with the user's.
	userSuffixed = []string{"torchinductor_", "pytest-of-"}
)

// findInDrive finds the owner's folder after a drive's letter, which is the word line[i:end].
func (p *pass) findInDrive(i, end int) int {
	if end-i > 1 || !isSlash(p.at(end+1)) {
		return 0
	}
	return p.hideOwnFolder(end + 1)
}

// findInPath finds the user's or the owner's name in a path, at the word line[i:end].
func (p *pass) findInPath(i, end int) int {
	for _, prefix := range userSuffixed {
		if hasPrefix(p.line[i:], prefix) {
			to := span(p.line, i, "_.-")
			p.hideName(i+len(prefix), to, userName)
			return to
		}
	}
	const business = "OneDrive - "
	if hasPrefix(p.line[i:], business) {
		from, to := p.folderAfter(i + len(business))
		p.hide(from, to, folderName)
		return to
	}
	if !isSlash(p.at(end)) || p.inWebAddress(i) {
		return 0
	}
	switch word := strings.ToLower(string(p.line[i:end])); {
	case homeFolders[word]:
		from, to := p.folderAfter(end)
		if name := strings.ToLower(string(p.line[from:to])); to > from && !ordinaryFolders[name] && !homeFolders[name] && !isDigit(p.line[from]) {
			p.hideName(from, to, userName)
			return to
		}
	case storageRoots[word] && !isWordByte(p.at(i-2)):
		return p.hideOwnFolder(end)
	}
	return 0
}

// inWebAddress reports whether the path around line[i] is a route, such as /api/users/me.
func (p *pass) inWebAddress(i int) bool {
	before := p.line[max(0, i-longestName):i]
	start := bytes.LastIndexAny(before, ` "'=`) + 1
	for _, method := range [...]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"} {
		if hasSuffix(bytes.TrimRight(before[:start], ` "`), method) {
			return true
		}
	}
	return hasPrefix(before[start:], "http") || hasPrefix(before[start:], "/api/") || hasPrefix(before[start:], "/v1/")
}

// folderAfter returns the name that follows the slashes at line[i:].
func (p *pass) folderAfter(i int) (from, to int) {
	const longestSpaced = 40
	for from = i; isSlash(p.at(from)); {
		from++
	}
	// A name may have spaces, and then runs to the next slash, a quote or the end of PowerShell's prompt.
	spaced := span(p.line, from, "_.- '")
	if (isSlash(p.at(spaced)) || p.at(spaced) == '>' || p.at(spaced) == '"') && spaced-from < longestSpaced && isWordByte(p.at(spaced-1)) {
		return from, spaced
	}
	return from, span(p.line, from, "_.-@")
}

// hideOwnFolder hides the first folder after line[i] unless it is an ordinary one, a drive or a model's.
func (p *pass) hideOwnFolder(i int) int {
	from, to := p.folderAfter(i)
	name := strings.ToLower(string(p.line[from:to]))
	if len(name) < 2 || !isSlash(p.at(to)) || ordinaryFolders[name] || homeFolders[name] || strings.HasPrefix(name, "program files") || namesModel(name) {
		return 0
	}
	if storageRoots[name] {
		return p.hideOwnFolder(to)
	}
	p.hide(from, to, folderName)
	return to
}

// namesModel reports whether a folder's name has a model's size in it, as "qwen3-8b" does.
func namesModel(name string) bool {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' || r == '_' }) {
		if size, ok := strings.CutSuffix(part, "b"); ok && size != "" && strings.Trim(size, "0123456789.") == "" {
			return true
		}
	}
	return false
}
