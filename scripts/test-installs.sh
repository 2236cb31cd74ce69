#!/bin/sh
# Installs a wheel, an sdist and the last commit into clean environments, and plays from each.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
python=$checkout/.venv/bin/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset BW_TABLES PYTHONPATH

git clone --quiet "$checkout" source
"$python" -m build --quiet --outdir dist source
rm -rf source

for source in dist/*.whl dist/*.tar.gz "git+file://$checkout"; do
    "$python" -m venv --clear env
    env/bin/pip install --quiet --disable-pip-version-check "$source"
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
