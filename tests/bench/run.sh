#!/usr/bin/env bash
# Times pwinfer beside its peers: tests/bench/run.sh [BENCHMARK...]
set -euo pipefail
cd "$(dirname "$0")/../.."

tests/setup.sh full
cmake/install_python.sh tests/bench/requirements.txt
cmake --build --preset full --target _core pwinfer_program pwinfer_solvers --parallel "$(nproc)"
# The peers get one thread, like us, and their own choice of kernels.
exec env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
  PYTHONPATH="$PWD/build/python" \
  build/venv/bin/python tests/bench/main.py "$@"
