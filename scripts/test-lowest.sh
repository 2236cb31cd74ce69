#!/bin/sh
# Runs test-checked.sh with each dependency at the lowest version that pyproject.toml allows.
# The oldest NumPy needs Python 3.11 or 3.12: name one, as in make test-lowest PYTHON=python3.12
set -euf
cd "$(dirname "$0")/.."
pins=$(mktemp)
trap 'rm -f "$pins"' EXIT

"${PYTHON:-python3}" - >"$pins" <<'PINS'
import sys, tomllib

for dependency in tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"]:
    if ">=" not in dependency.partition(";")[0]:
        sys.exit(f"pyproject.toml gives no lowest version for {dependency}")
    print(dependency.replace(">=", "==", 1))
PINS
cat "$pins"

# Left to `make test`: tests of plain Python, which only repeat calls that other tests make of the
# kernels and the dependencies. docs/testing.md says which others.
left_out="
    tests/bw/classroom/test_again.py
    tests/bw/classroom/test_downloads.py
    tests/bw/classroom/test_languages.py
    tests/bw/classroom/test_site_import.py
    tests/bw/engine/test_agent.py::test_novice_is_an_even_match_for_semi_random
    tests/bw/engine/test_levels.py::test_the_steps_are_even
    tests/bw/explorer/test_puzzle_search.py
    tests/bw/records/test_claims.py
    tests/bw/referee/test_causes.py
    tests/bw/referee/test_course.py
    tests/bw/referee/test_fairness.py
    tests/bw/referee/test_refutations.py
    tests/tablegen/test_solver.py::test_a_small_game_agrees_with_the_plain_solver
    tests/test_docs.py::test_console_example[classes.md
"
export PYTEST_ADDOPTS="$(printf -- '--deselect %s ' $left_out)${PYTEST_ADDOPTS:-}"
PIP_CONSTRAINT=$pins scripts/test-checked.sh
