.PHONY: generate-examples vet-google bench-generate

generate: generate-examples

generate-examples:
	go generate ./examples/fleet

# Generates all of hashicorp/google into a temporary module and vets it. This compiles some 1,700 packages.
vet-google: tools-if-possible
	go test ./generator -run '^TestAllOfGoogle$$' -all-of-google -timeout 0 -v

bench-generate: tools-if-possible
	go test ./cmd/kubesynth -run '^$$' -bench '^BenchmarkGenerate' -benchtime 3x -timeout 0
