#!/bin/sh
# Starts Pitchleague on a Mac or on Linux. Only the first time needs the internet.
set -eu
cd "$(dirname "$0")"
venv=.venv-laptop

find_python() {
    for name in python3 python3.13 python3.12 python3.11; do
        path=$(command -v "$name") || continue
        # A Mac's own is too old, and running it offers to install Xcode's tools.
        [ "$(uname) $path" != "Darwin /usr/bin/python3" ] || continue
        if "$path" -c 'import ensurepip, sqlite3, sys
sys.exit(sys.version_info < (3, 11) or sqlite3.sqlite_version_info < (3, 35))' 2>/dev/null; then
            echo "$path"
            return
        fi
    done
    return 1
}

install() {
    if python=$(find_python); then
        "$python" -m venv --clear $venv &&
            $venv/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt .
    else
        # uv fetches a Python. Installed this way, it changes nothing in the user's shell.
        uv=$(command -v uv) || {
            uv=$venv-uv/uv
            curl -LsSf https://astral.sh/uv/install.sh | UV_UNMANAGED_INSTALL="$PWD/$venv-uv" sh
        }
        "$uv" venv --quiet --clear --python ">=3.11,<3.14" $venv &&
            "$uv" pip install --quiet --python $venv -c constraints.txt .
    fi
}

if ! { [ -x $venv/bin/python ] && cmp -s constraints.txt $venv/installed; }; then
    echo "Getting Pitchleague ready. This needs the internet, and takes a few minutes."
    if ! install; then
        echo "That did not work, so check that you are on the internet and try again." >&2
        exit 1
    fi
    cp constraints.txt $venv/installed
fi
exec $venv/bin/python -m pitchleague start "$@"
