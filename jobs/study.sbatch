#!/usr/bin/env bash
# Runs a study on MPI ranks with OpenMP threads, and requeues itself at the time limit:
#   sbatch --ntasks=64 --cpus-per-task=4 jobs/study.sbatch STUDY.toml [options of pwinfer run]
# PWINFER is the program (default build/pwinfer). MAX_RESTARTS (default 20) caps the requeues.
#SBATCH --job-name=pwinfer
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

threads=${SLURM_CPUS_PER_TASK:-1}
export OMP_NUM_THREADS=$threads OMP_PLACES=cores OMP_PROC_BIND=close

# The signal goes to the ranks, not to this shell. Some versions of srun need the cores named again.
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$threads" --cpu-bind=cores \
  "${PWINFER:-build/pwinfer}" run "$@"
status=$?

if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < ${MAX_RESTARTS:-20})); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
