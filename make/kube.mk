.PHONY: verify-kube

test-full: verify-kube

# Applies random programs on package kube to a real API server, edits them, and compares them with fresh applies.
verify-kube: tools-if-possible
	go test ./kube -run '^TestOnARealServer$$/random' -programs 3 -edits 3 -seed 10 -timeout 0
