# docs/development.md describes these targets. Files under make/ add more.

TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/env/bin:$(TOOLS)/npm/node_modules/.bin:$(PATH)
export CHECKPOINT_DISABLE := 1
export DISABLE_VERSION_CHECK := true

.PHONY: test lint generate demo tools tools-if-possible

test: tools-if-possible
	@scripts/test $(TESTFLAGS)

# env finds the program on the PATH set above, which some versions of make do not search.
lint: tools-if-possible
	go build ./...
	go vet ./...
	env golangci-lint run ./...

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
