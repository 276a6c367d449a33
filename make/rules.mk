.PHONY: generate-rules verify-rules

generate: generate-rules

generate-rules:
	go run ./tools/regenerate/rulesdoc > docs/rules.md

RULES ?= .

# Asks the real provider and API server for their verdict on each of the rules' cases.
verify-rules: tools-if-possible
	go test ./internal/k8s/rules -run '^TestTheRealStackAgreesWithEachCase$$' -cases '$(RULES)' -timeout 0
