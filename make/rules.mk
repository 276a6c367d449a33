.PHONY: generate-rules verify-rules

generate: generate-rules

generate-rules:
	go run ./internal/kube/rulesdoc > docs/rules.md

RULES ?= .

# Asks the real provider and API server for their verdict on each of the rules' cases.
verify-rules: tools-if-possible
	go test ./internal/kube/rules -run '^TestTheRealStackAgreesWithEachCase$$' -cases '$(RULES)' -timeout 0
