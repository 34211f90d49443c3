//go:build !js

// Package chrome starts a headless Chrome or Chromium, for the browser tests and the benchmarks.
package chrome

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/chromedp"
)

// Find returns the browser that $TOKSCOPE_CHROME names, or else one on the PATH.
func Find() (string, error) {
	if named := os.Getenv("TOKSCOPE_CHROME"); named != "" {
		return named, nil
	}
	for _, name := range []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chrome or Chromium was found: install one, or name it in $TOKSCOPE_CHROME")
}

// Open returns a tab of the browser at path, which has a new profile, and a function that closes both.
func Open(path string) (tab context.Context, stop func()) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(90*time.Second),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // it does not start as root otherwise
	browser, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(browser)
	return tab, func() {
		closeTab()
		stopBrowser()
	}
}
