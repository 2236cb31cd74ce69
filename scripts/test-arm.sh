#!/bin/sh
# Builds a copy of the checkout for 64-bit ARM, and checks its tables and its search under QEMU.
# Needs Debian, and: apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
python=$checkout/.venv/bin/python
for tool in apt-get aarch64-linux-gnu-gcc qemu-aarch64; do
    command -v $tool >/dev/null || { echo "$tool is missing: see the top of $0" >&2; exit 1; }
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
unset BW_KERNEL PYTHONPATH

# With lists and a cache of its own, apt leaves this machine's packages as they are.
arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
        -o Dir::State="$work/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$work/apt" "$@"
}
arm_python() {
    PYTHONPATH=$work/wheels:$work/tools qemu-aarch64 -L "$root" "$root/usr/bin/python3" -s "$@"
}
# Installs one list of pyproject.toml.
install_list() {
    "$python" -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)[sys.argv[1]][sys.argv[2]], sep="\n")' "$1" "$2" \
        <pyproject.toml >"$work/list.txt"
    shift 2
    "$python" -m pip install --quiet --disable-pip-version-check --no-compile --no-warn-conflicts \
        --requirement "$work/list.txt" "$@"
}
# Prints the digest of a game's table, as the given Python builds it.
digest() {
    BW_TABLES=$(mktemp -d -p "$work") "$1" -c 'import sys, bw
bw.build_table(sys.argv[1])
print(bw.open_tablebase(sys.argv[1]).table.file.header.digest)' "$2"
}
# Prints the move, score and count of nodes that the given Python's search finds.
search() {
    echo 'W .1.../11.../1.10./11.../.00..' |
        "$1" -m bw engine black-white --no-table --depth 6 --seed 1 --verbose 2>&1 |
        grep -o '33E.* nodes'
}
# The same for the selective search, whose network must give every machine the same scores.
select_move() {
    "$1" -c 'import bw
limit = bw.Limit(nodes=50_000, best_only=True)
found = bw.Engine("nine-mens-morris").analyse("W d2 f4 / b4 d6 / 7 7", limit=limit)
print(found.best.move, found.best.score, found.depth, found.nodes)'
}
# A sum of all that the given Python unpacks from the stored table that has models.
unpacked() {
    "$1" -c 'import bw, zlib
from pathlib import Path
from tablegen.storage.reader import Advice, TableFile
rules = bw.load_game("tests/fixtures/format-4.toml").rules
file = TableFile(Path("tests/fixtures/format-4.lmdb"), rules, Advice())
print(zlib.crc32(b"".join(file.read(number, slice(None)) for number in file.sections)))'
}
expect() {
    if [ -z "$2" ] || [ "$2" != "$3" ]; then
        echo "$1 is '$2' on ARM, where '$3' was expected" >&2
        exit 1
    fi
    echo "$1 is $2"
}

mkdir -p "$work/copy" "$work/apt/lists/partial" "$work/apt/archives/partial" "$root/usr/lib"
cd "$checkout"
git ls-files -z --cached --others --exclude-standard | tar --null -T - -cf - | tar -xf - -C "$work/copy"
cd "$work/copy"

chmod a+x "$work"  # apt downloads as a user of its own
arm_apt update
arm_apt install --download-only --no-install-recommends python3 libpython3-dev libstdc++6
ln -s usr/lib "$root/lib"
for package in "$work"/apt/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar --keep-directory-symlink -xf - -C "$root"
done

install_list build-system requires --target "$work/tools"
install_list project dependencies --target "$work/wheels" --only-binary :all: \
    --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
    --python-version "$(arm_python -c 'import platform; print(platform.python_version())')"

# Cython's C is the same for any processor, so it is written without the emulator. The ARM Python
# then calls its compiler by the name that the cross compiler has here.
PYTHONPATH=$work/tools "$python" setup.py --version >/dev/null
export CPPFLAGS="-I$(echo "$root"/usr/include/python3.*) -idirafter $root/usr/include"
arm_python setup.py --quiet build_ext --inplace

qemu-aarch64 --version | head -n 1
aarch64-linux-gnu-gcc --version | head -n 1
arm_python -c 'import platform, numpy
print("Python", platform.python_version(), "and NumPy", numpy.__version__, "on", platform.machine())'

expect "the kernel" "$(arm_python -c 'from tablegen.machine._cpu import chosen_kernel
print(chosen_kernel())')" portable
expect "its byte shuffle" "$(aarch64-linux-gnu-objdump -d tablegen/solver/sliced/waves/_portable.*.so |
    grep -ow tbl | sort -u)" tbl

for game in teeko black-white-4x4 neutreeko six-mens-morris; do
    expect "$game" "$(digest arm_python $game)" \
        "$(awk -v game=$game '$1 == game { print $2 }' tables/digests.tsv)"
done

# Ten pieces need the kernel's wide rows, and the named game that has ten is too slow to emulate.
cat >"$work/wide.toml" <<RULES
width = 4
height = 4
pieces = 5
lines = 4
steps = ["king", "knight"]
jumps = true
RULES
expect "a game of ten pieces" "$(digest arm_python "$work/wide.toml")" \
    "$(cd "$checkout" && digest "$python" "$work/wide.toml")"

expect "a table with models" "$(unpacked arm_python)" "$(cd "$checkout" && unpacked "$python")"
expect "the search's answer" "$(search arm_python)" "$(cd "$checkout" && search "$python")"
expect "the selective search's answer" "$(select_move arm_python)" \
    "$(cd "$checkout" && select_move "$python")"
