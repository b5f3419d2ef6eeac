#!/usr/bin/env bash
# Builds and runs the tests: tests/run.sh [full | sanitize | threads] [CMake options]
set -euo pipefail
cd "$(dirname "$0")/.."

preset=${1:-full}
[[ $preset != threads ]] || cmake/install_packages.sh clang libclang-rt-dev libomp-dev
tests/setup.sh "$preset" "${@:2}"
cmake --build --preset "$preset" --parallel "$(nproc)"
ctest --preset "$preset" --parallel "$(nproc)"
