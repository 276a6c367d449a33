.PHONY: verify-edits

test-full: verify-edits

# Edits YAML on a real API server: every kind changes its form, and the shared edits are compared with kubectl.
verify-edits: tools-if-possible
	go test ./internal/cli/convert -run 'ChangesItsForm|ChangesForms|SharedEdits' -all-edits -timeout 0
