# docs/development.md describes these targets. Files under make/ add more.

TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/env/bin:$(TOOLS)/npm/node_modules/.bin:$(PATH)
export CHECKPOINT_DISABLE := 1
export DISABLE_VERSION_CHECK := true

.PHONY: quick test test-full lint generate demo tools tools-if-possible

# The compiler, the linters and Terraform spend much of their time collecting garbage. Benchmarks keep Go's defaults.
quick test lint: export GOGC ?= 400
quick test lint: export GOMEMLIMIT ?= 4GiB

quick:
	@packages=$$(scripts/changed-packages $(BASE)) || exit; \
	if [ -z "$$packages" ]; then echo "No package has changed."; \
	else go test -short -vet=off $(TESTFLAGS) $$packages; fi

test: tools-if-possible
	@scripts/test $(TESTFLAGS)

test-full: export LONG_TESTS := 1
verify-%: export LONG_TESTS := 1
test-full: test verify-accuracy verify-rules verify-custom

# golangci-lint drops its findings in generated files, so it is spared the folders that hold nothing else.
handwritten = $(sort $(dir $(shell find ./* -name testdata -prune -o -name '*.go' ! -name '*.gen.go' -print)))

# Its cache has absolute paths, so one that two checkouts share gives false findings once either is gone.
lint: export GOLANGCI_LINT_CACHE := $(TOOLS)/lint-cache

# env finds the program on the PATH set above, which some versions of make do not search.
lint: tools-if-possible
	go vet ./...
	env golangci-lint run $(handwritten)

generate: tools-if-possible
	if [ -f "$(TOOLS)/terraformrc" ]; then export TF_CLI_CONFIG_FILE="$(TOOLS)/terraformrc"; fi; go run ./tools/regenerate

demo: tools-if-possible
	@go run ./tools/demo

tools:
	@scripts/install-tools

tools-if-possible:
	@if command -v micromamba >/dev/null; then scripts/install-tools; \
	else echo "micromamba is not installed: using the tools in .tools and on PATH."; fi

include $(wildcard make/*.mk)
