package text

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// PowerShell turns the first line that a program writes to a redirected stderr into an error of its own:
//
//	llama-server.exe : build: 6100 (65c797c4) with clang
//	At line:1 char:1
//	+ .\llama-server.exe -m model.gguf 2> log.txt
//	+ ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
//	    + CategoryInfo          : NotSpecified: (build: 6100 ...:String) [], RemoteException
//	    + FullyQualifiedErrorId : NativeCommandError
const bannerEnd = "FullyQualifiedErrorId : NativeCommandError"

// peelBanner returns b without what PowerShell's banner adds.
func peelBanner(b []byte) []byte {
	body := scan.SkipSpace(b)
	switch word := firstWord(b); {
	case scan.HasPrefix(body, "+ "), scan.HasPrefix(b, "At ") && bytes.Contains(b, []byte(" char:")),
		bytes.HasSuffix(b, []byte("RemoteException")):
		return b[len(b):]
	case len(body) == len(b) && scan.HasPrefix(b[len(word):], " : ") && !bytes.HasSuffix(word, []byte(":")):
		return b[len(word)+len(" : "):]
	}
	return b
}
