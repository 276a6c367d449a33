.PHONY: verify-guards

test-full: verify-guards

SEED ?= 1

# Applies more random edits of a program that holds data than `make test` does.
verify-guards: tools-if-possible
	go test ./test/guards -run '^TestOnRealServers$$/terraform/random' -count=1 -timeout 0 -v -edits 100 -seed $(SEED)
