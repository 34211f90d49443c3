// Package static holds the site's files as they are written. Names in double braces are filled in
// by cmd/site.
package static

import "embed"

// Files are the page, its styles, scripts, manifest and icons.
//
//go:embed *.html *.css *.js *.webmanifest *.svg *.png
var Files embed.FS
