.PHONY: sweep-updates verify-updates

# A sweep that was stopped goes on from this file. Delete it to start anew.
JOURNAL ?= $(CURDIR)/.tools/sweep.jsonl

# Sets, changes and removes every field on the real provider and API server, which takes about an hour of CPU time.
# It writes internal/k8s/fields/updates.gen.go. Run `make generate` afterwards, for the doc comments.
sweep-updates: tools-if-possible
	go test ./test/updates -run '^TestSweep$$' -count=1 -timeout 0 -parallel 4 -journal '$(JOURNAL)'

test-full: verify-updates

foresee = go test ./test/updates -run '^TestCheckForeseesWhatAnApplyDoes$$' -count=1 -timeout 0 -v -all

# Applies every edit of both pools, and compares what happens with what `kubesynth check` said.
verify-updates: tools-if-possible
	$(foresee)
	$(foresee) -public -seed 97

.PHONY: verify-deployed-edits

test-full: verify-deployed-edits

deploys = go test ./test/updates -run '^TestADeployMakesAnEditOrChangesNothing$$' -count=1 -timeout 0 -parallel 3 -v -all

# Deploys every edit of both pools, and those of random programs on package kube.
verify-deployed-edits: tools-if-possible
	$(deploys)
	$(deploys) -public -seed 41
	go test ./kube -run '^TestOnARealServer$$/^deployed$$' -count=1 -timeout 0 -v -programs 3 -edits 4 -seed 41
