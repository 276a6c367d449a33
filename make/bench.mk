# Measures kubesynth against the official Go bindings. `make bench BENCHFLAGS=-h` lists the flags.
.PHONY: bench
bench: tools-if-possible
	scripts/build-peer 3.1.0
	@go run ./tools/bench $(BENCHFLAGS)
