#!/usr/bin/env bash
# Installs what the tests and benchmarks need, and configures a preset with them.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install_packages.sh hdf5-tools libbenchmark-dev libgmock-dev libgtest-dev liblemon-dev \
  librandom123-dev librapidcheck-dev qemu-user python3-h5py python3-mpi4py time
cmake/install_python.sh jobs/requirements.txt
cmake/install_python.sh tests/requirements.txt
cmake --preset "$1" --log-level=WARNING -DPWINFER_TESTS=ON "${@:2}"
