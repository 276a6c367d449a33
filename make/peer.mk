# The official Go bindings that the migration tests start from and mix with.
# Without the tools that build them, those tests are skipped and listed.
.PHONY: peers
peers: tools-if-possible
	@if [ -x "$(TOOLS)/npm/node_modules/.bin/cdktf" ]; then scripts/build-peer 2.38.0 && scripts/build-peer 3.9.0 random; fi

test: peers
