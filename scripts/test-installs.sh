#!/bin/sh
# Installs the last commit into clean environments, and plays from each: once by its git URL, and
# once as the wheel that pip makes of its sdist, which is also how pip installs an sdist.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
python=$checkout/.venv/bin/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset BW_TABLES PYTHONPATH
pip() { "$python" -m pip --quiet --disable-pip-version-check "$@"; }

git clone --quiet "$checkout" source
# Even for an sdist, setup.py runs Cython unless it finds the C. None of that goes into the sdist.
[ ! -d "$checkout/build" ] || cp -R "$checkout/build" source
"$python" -m build --quiet --sdist --no-isolation --outdir dist source
rm -rf source
if tar -tf dist/*.tar.gz | grep -E '\.(c|o|so)$'; then
    echo "the sdist has compiled files" >&2
    exit 1
fi
pip wheel --no-deps --wheel-dir dist dist/*.tar.gz

for source in dist/*.whl "git+file://$checkout"; do
    "$python" -m venv --clear --without-pip env
    pip --python env/bin/python install --no-compile "$source"
    rm -rf home
    (
        export HOME="$work/home" XDG_DATA_HOME="$work/home/data"
        env/bin/bw play black-white-4x4 --human none --ply-cap 30 | grep '^Game over: draw'
        echo 'B 7 8 12 0 1 2 3 0' | env/bin/teeko-player | grep -x '0 13'
        env/bin/bw engine black-white --no-table --time 0.2 <<POSITION | grep -x 33E
W .1.../11.../1.10./11.../.00..
POSITION
        find home -name teeko.lmdb | grep .
    )
    echo "$source installs and plays"
done
