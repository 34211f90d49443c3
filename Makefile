# Building needs only Go and make. `make lint` also needs golangci-lint; .ci/run shows how to get it.

PORT    ?= 8000
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
WASM    := GOOS=js GOARCH=wasm

.PHONY: run test build site package lint bench fuzz generate clean

run:
	PORT=$(PORT) go run ./cmd/site serve

# The browser tests run on their own and with -v, so that a missing browser is reported.
test:
	go test $$(go list ./... | grep -v /browsertest)
	go test -count=1 -timeout 30m -v ./browsertest/...

# With no C library, the command also starts where its address space is capped.
build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o bin/ ./cmd/tokscope

site:
	go run ./cmd/site build

package: site
	go run ./cmd/release -version '$(VERSION)'

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "not formatted: $$unformatted"; exit 1; }
	go vet ./...
	$(WASM) go vet ./...
	golangci-lint run ./...
	$(WASM) golangci-lint run ./...

# BENCH passes flags, as in `make bench BENCH='-size 1000'`.
bench: build site
	go run ./cmd/bench $(BENCH)

# Runs each fuzz test for FUZZTIME. What fails is saved under testdata/, where `make test` replays it.
FUZZTIME ?= 30s
fuzz:
	@for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s $$package || exit 1; \
		done; \
	done

generate:
	go generate ./...

clean:
	rm -rf bin dist release
