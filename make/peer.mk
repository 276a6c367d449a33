# The official Go bindings that the migration tests start from and mix with.
.PHONY: peers
peers: tools
	scripts/build-peer 2.38.0
	scripts/build-peer 3.9.0 random

test: peers
