#!/usr/bin/env bash
# Fuzzes the table and study-file readers side by side: tests/fuzz/run.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake/install_packages.sh clang libclang-rt-dev libomp-dev
tests/setup.sh fuzz
cmake --build --preset fuzz --parallel "$(nproc)"

mkdir -p build-fuzz/{table,study,examples}
cp jobs/calibration/*.toml build-fuzz/study
cp jobs/*.toml build-fuzz/study
cp jobs/calibration/*.csv build-fuzz/examples
for file in jobs/calibration/*.csv; do
  for form in 0 1 2 3; do
    { printf '%s' "$form" && cat "$file"; } >"build-fuzz/table/$form-${file##*/}"
  done
done

cd build-fuzz/examples
options=(-max_total_time="${1:-600}" -max_len=2048 -timeout=20 -verbosity=0 -print_final_stats=1)
../fuzz_table ../table "${options[@]}" &
table=$!
status=0
../fuzz_study ../study "${options[@]}" || status=$?
wait "$table"
exit "$status"
