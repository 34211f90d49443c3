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
        # Each layer imports only those below it.
        model:
          files: ["**/internal/model/**", "!$test"]
          deny:
            - pkg: tokscope/internal/input
            - pkg: tokscope/parse
            - pkg: tokscope/internal/analysis
            - pkg: tokscope/internal/output
            - pkg: tokscope/internal/share
            - pkg: tokscope/internal/engine
            - pkg: tokscope/internal/api
            - pkg: tokscope/internal/cli
        input:
          files: ["**/internal/input/**", "!$test"]
          deny:
            - pkg: tokscope/parse
            - pkg: tokscope/internal/analysis
            - pkg: tokscope/internal/output
            - pkg: tokscope/internal/share
            - pkg: tokscope/internal/engine
            - pkg: tokscope/internal/api
            - pkg: tokscope/internal/cli
        parse:
          files: ["**/parse/**", "!$test"]
          deny:
            - pkg: tokscope/internal/analysis
            - pkg: tokscope/internal/output
            - pkg: tokscope/internal/share
            - pkg: tokscope/internal/engine
            - pkg: tokscope/internal/api
            - pkg: tokscope/internal/cli
        analysis:
          files: ["**/internal/analysis/**", "!$test"]
          deny:
            - pkg: tokscope/internal/output
            - pkg: tokscope/internal/share
            - pkg: tokscope/internal/engine
            - pkg: tokscope/internal/api
            - pkg: tokscope/internal/cli
        output:
          files: ["**/internal/output/**", "!$test"]
          deny:
            - pkg: tokscope/internal/share
            - pkg: tokscope/internal/engine
            - pkg: tokscope/internal/api
            - pkg: tokscope/internal/cli
        share:
          files: ["**/internal/share/**", "!$test"]
          deny:
            - pkg: tokscope/internal/engine
            - pkg: tokscope/internal/api
            - pkg: tokscope/internal/cli
        dev:
          files: ["**/internal/**", "**/app/**", "**/wasm/**", "!**/internal/dev/**", "!**/*test/**", "!$test"]
          deny:
            - pkg: tokscope/internal/dev
              desc: only tests and the build use it
        readers:
          files: ["**/parse/**", "**/internal/input/text/**", "**/internal/analysis/patterns/**", "!$test"]
          deny:
            - pkg: regexp
              desc: it is twenty times slower than scanning bytes, as WebAssembly

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
