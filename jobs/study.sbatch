#!/usr/bin/env bash
# Runs a study on MPI ranks with OpenMP threads, and requeues itself at the time limit:
#   sbatch --ntasks=64 --cpus-per-task=4 jobs/study.sbatch STUDY.toml [options of pwinfer run]
# PWINFER is the program (default build/pwinfer). MAX_RESTARTS (default 20) caps the requeues.
# SLURM_MPI_TYPE is srun's --mpi (default: the site's if that works, else pmix).
#SBATCH --job-name=pwinfer
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

threads=${SLURM_CPUS_PER_TASK:-1}
export OMP_NUM_THREADS=$threads OMP_PLACES=cores OMP_PROC_BIND=close

program=${PWINFER:-build/pwinfer}
# Some versions of srun need the cores named again.
srun=(srun --cpus-per-task="$threads" --cpu-bind=cores)

ranks_can_meet() {
  printf 'x,r,s\n0,1,1\n' | timeout 120 "${srun[@]}" --kill-on-bad-exit=1 \
    "$program" distance - --weights r,s &>/dev/null
}
if [[ -z ${SLURM_MPI_TYPE:-} ]] && ! ranks_can_meet; then
  echo "pwinfer did not start with srun's default MPI type; trying pmix" >&2
  export SLURM_MPI_TYPE=pmix
fi

# The signal goes to the ranks, not to this shell. If the first rank to exit with 75 killed the
# others, their status would hide it. Ranks end together, so --wait still ends a job that lost one.
"${srun[@]}" --kill-on-bad-exit=0 --wait=60 "$program" run "$@"
status=$?

if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < 10#${MAX_RESTARTS:-20})); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
