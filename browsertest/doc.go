// Package browsertest tests the built site in Chrome or Chromium, as a user would use it.
//
// The browser is the one that $TOKSCOPE_CHROME names, else the first found on PATH. With none the
// tests are skipped, unless $CI is set. Each test has a new profile.
package browsertest
