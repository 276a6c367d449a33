.PHONY: verify-hcl

test-full: verify-hcl

STACKS ?= 20

# Plans more random stacks from both syntaxes than `make test` does.
verify-hcl: tools-if-possible
	go test ./test/parity -run '^TestRandomStacksPlanTheSameFromJSONAndHCL$$' -stacks $(STACKS) -timeout 0
