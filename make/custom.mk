.PHONY: verify-custom bench-custom

SEED ?= 1

# Asks a real API server about every mutant of our custom resources and the public ones, and applies the public definitions.
verify-custom: tools-if-possible
	go test ./internal/k8s/custom -run '^TestMutantsAgainstTheAPIServer$$' -count=1 -v -all -seed $(SEED)
	go test ./internal/cli/convert -run '^TestCustomResourcesOnACluster$$' -count=1 -public-crds

bench-custom:
	go test ./internal/cli/convert -run '^$$' -bench '^BenchmarkCustomResources$$'
