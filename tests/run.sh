#!/usr/bin/env bash
# Builds and runs the tests: tests/run.sh [release | sanitize] [CMake options]
set -euo pipefail
cd "$(dirname "$0")/.."

preset=${1:-release}
tests/setup.sh "$preset" "${@:2}"
cmake --build --preset "$preset" --parallel "$(nproc)"
ctest --preset "$preset" --parallel "$(nproc)"
