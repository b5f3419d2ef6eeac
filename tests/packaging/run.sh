#!/usr/bin/env bash
# Installs each package in a folder outside the checkout, and uses it there with the documented
# examples. It needs a finished build. The wheel is built from the source archive, without MPI.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
"$root/cmake/install_packages.sh" dpkg-dev file r-cran-hdf5r
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

example() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/docs/$2"; }
use_program() {
  "$1" run "$root/jobs/iprw_bootstrap.toml" --force | grep ks_bootstrap_finite
  "$1" compare "$root/jobs/calibration/likert.csv" --weights r,s | grep 'Differ?'
}

cpack --config "$root/build/CPackConfig.cmake" -B packages >/dev/null
cpack --config "$root/build/CPackSourceConfig.cmake" -B packages >/dev/null
dpkg --extract packages/*.deb deb
use_program deb/usr/bin/pwinfer

example r result-format.md >example.R
Rscript example.R

# Other compiler flags than the library's must do no harm.
example cpp python-and-cpp.md >example.cpp
cmake -S "$root/tests/packaging/consumer" -B consumer -G Ninja --log-level=WARNING \
  -DCMAKE_PREFIX_PATH="$work/deb/usr" -DEXAMPLE="$work/example.cpp" -DCMAKE_CXX_FLAGS=-march=native
cmake --build consumer
consumer/example

tar --extract --file packages/*.tar.gz
"$root/build/venv/bin/python" -m venv venv
venv/bin/pip wheel --quiet --no-deps --config-settings cmake.define.PWINFER_MPI=OFF ./pwinfer-*-Source
venv/bin/pip install --quiet pwinfer-*.whl
venv/bin/pwinfer --version | grep 'without MPI'
use_program venv/bin/pwinfer
ln -s "$root/jobs" jobs
example python python-and-cpp.md | venv/bin/python -
