#!/usr/bin/env bash
# Times pwinfer beside its peers: tests/bench/run.sh [BENCHMARK...]
set -euo pipefail
cd "$(dirname "$0")/../.."

tests/setup.sh full
cmake/install_python.sh tests/bench/requirements.txt
cmake --build --preset full --target _core pwinfer_{bench,program,solvers} --parallel "$(nproc)"
if [[ -z ${RSCRIPT:-} ]] && command -v micromamba >/dev/null; then
  export RSCRIPT=$PWD/build/r/bin/Rscript
  [[ -x $RSCRIPT ]] || micromamba create --quiet --yes --prefix "$PWD/build/r" --channel conda-forge r-transport >&2
fi
# The peers get one thread, like us, and their own choice of kernels. POT need not load JAX.
exec env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
  PJRT_NPROC=1 XLA_FLAGS=--xla_cpu_multi_thread_eigen=false POT_BACKEND_DISABLE_JAX=1 \
  PYTHONPATH="$PWD/build/python" build/venv/bin/python tests/bench/main.py "$@"
