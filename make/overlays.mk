.PHONY: verify-overlays

test-full: verify-overlays

# Applies the Kustomize overlays in ../shared with kubectl and with Terraform, and compares the objects.
verify-overlays: tools-if-possible
	go test ./internal/cli/convert -run 'AgainstHelmAndKustomize/overlays' -overlays -timeout 0
