#!/bin/sh
# Runs the quick tests on a copy of the checkout whose kernels check every array access.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
unset PYTHONPATH

cd "$checkout"
git ls-files -z --cached --others --exclude-standard | tar --null -T - -cf - | tar -xf - -C "$copy"
BW_BOUNDS_CHECKS=1 make -C "$copy" test
