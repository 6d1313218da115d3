#!/usr/bin/env bash
# usage: install.sh PREFIX [CMAKE_OPTION...]
# Builds this checkout with conda-forge's toolchain, and installs both there.
set -euo pipefail
prefix=$1
shift
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

micromamba create -y -q -p "$prefix" -f "$checkout/environment.yml"
inside() { micromamba run -p "$prefix" "$@"; }
inside cmake -S "$checkout" -B "$build" -G Ninja -DHAMLET_BUILD_TESTS=OFF \
  -DCMAKE_PREFIX_PATH="$prefix" "$@"
inside cmake --build "$build" --target hamlet hamlet_native
inside cmake --install "$build" --prefix "$prefix"
