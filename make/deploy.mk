.PHONY: verify-deploy verify-charts bench-deploy

test-full: verify-deploy

SEED ?= 1

# Interrupts and kills more deploys than `make test` does. Then it edits, moves, adopts and installs under OpenTofu.
verify-deploy: tools-if-possible
	go test ./test/deploy -run '^TestOnANode$$/^killed$$' -count=1 -timeout 0 -kills 30 -seed $(SEED)
	go test ./test/deploy -run '^Test(Edits|Traffic|Charts)OnANode$$' -count=1 -timeout 0 -engine tofu

# Installs and upgrades each unpacked chart in the folder CHARTS.
verify-charts: tools-if-possible
	go test ./test/deploy -run '^TestPublicCharts$$' -count=1 -timeout 0 -v -charts '$(abspath $(CHARTS))'

# Times kubesynth deploy beside cdktf deploy and a bare apply, and measures the memory for watching.
bench-deploy: tools-if-possible
	go test ./test/deploy -run '^$$' -bench . -benchtime 15x -timeout 0
	go test ./internal/cli/rollout -run '^$$' -bench . -benchtime 1x
