.PHONY: generate-examples vet-google bench-generate

generate: generate-examples

generate-examples:
	go generate ./examples/fleet ./examples/customresource ./examples/platform ./crd

# Generates all of hashicorp/google into a temporary module and vets it. This compiles some 1,700 packages.
vet-google: tools-if-possible
	go test ./generator -run '^TestAllOfGoogle$$' -all-of-google -timeout 0 -v

# Measures time and peak memory against `cdktf get`, which takes minutes and 3 GB.
bench-generate: tools-if-possible
	go test ./tools/bench -run '^$$' -bench '^BenchmarkGenerate$$' -benchtime 1x -timeout 0
