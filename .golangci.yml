version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        go-app:
          files: ["$all", "!**/app/**"]
          deny:
            - pkg: github.com/maxence-charriere/go-app
              desc: only app draws the page
        browser:
          files: ["$all", "!**/app/**", "!**/wasm/**"]
          deny:
            - pkg: syscall/js
              desc: only app and wasm may know that they run in a browser
        readers:
          files: ["**/parse/**", "**/internal/input/text/**", "**/internal/analysis/patterns/**", "!$test"]
          deny:
            - pkg: regexp
              desc: it is twenty times slower than scanning bytes, as WebAssembly

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
