.PHONY: verify-accuracy record-accuracy

accuracy = go test ./test/accuracy -run '^(TestValidateAgreesWithTheRealStack|TestObjectsGetTheRealStacksVerdict)$$' -count=1 -timeout 0

# Asks the real stack about every mutant, and compares its verdicts with the kept ones.
verify-accuracy: tools-if-possible
	$(accuracy) -all

# Asks likewise, and keeps the verdicts.
record-accuracy: tools-if-possible
	$(accuracy) -all -update
