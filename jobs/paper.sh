#!/usr/bin/env bash
# Builds pwinfer, runs the paper's studies under mpirun into results/, and prints their tables.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install_packages.sh
cmake --preset release --log-level=WARNING
cmake --build --preset release --target pwinfer_program --parallel "$(nproc)"

mkdir -p results
for study in iprw_convergence prw_convergence iprw_bootstrap prw_bootstrap; do
  printf '\n== jobs/%s.toml\n' "$study"
  jobs/mpirun.sh run "jobs/$study.toml" --output "results/$study.h5" --force
done
