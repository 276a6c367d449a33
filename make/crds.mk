.PHONY: verify-crds bench-crds

test-full: verify-crds

# Generates Go from the published CRDs in ../shared, vets it, and deploys their examples with it.
verify-crds: tools-if-possible
	go test ./test/customresources -public -count=1 -timeout 0 -v

# Measures time and peak memory for those CRDs. With cdk8s on PATH, it measures `cdk8s import` too.
bench-crds: tools-if-possible
	go test ./tools/bench -run '^$$' -bench '^BenchmarkGenerateCRDs$$' -benchtime 1x -timeout 0
