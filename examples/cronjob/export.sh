#!/bin/sh
# Writes the objects of each kind in KINDS to a file in EXPORT_DIR.
set -eu

mkdir -p "${EXPORT_DIR}"
for kind in ${KINDS}; do
	kubectl get "${kind}" --all-namespaces --output=yaml >"${EXPORT_DIR}/${kind}.yaml"
done
