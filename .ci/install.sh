# shellcheck shell=bash
# Installing the programs that the checks need. The other scripts source this.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/burin-tools

from_debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Each program has a folder of its own, at the end of the path so that it hides nothing.
from_conda() {
    local folder=$tools/$1-$2
    [ -x "$folder/bin/$1" ] || micromamba create -y -q -p "$folder" --override-channels -c conda-forge "$1=$2"
    PATH=$PATH:$folder/bin
}

from_pypi() {
    [ -d "$tools/python" ] || python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install -q --disable-pip-version-check "$@"
    PATH=$tools/python/bin:$PATH
}
