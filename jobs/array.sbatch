#!/usr/bin/env bash
# Runs one share of a study in each task of a job array. A plain run then does what any lost task
# left undone, and writes the result:
#   array=$(sbatch --parsable --array=0-99 jobs/array.sbatch STUDY.toml)
#   sbatch --dependency="afterany:$array" jobs/study.sbatch STUDY.toml
# PWINFER is the program (default build/pwinfer).
#SBATCH --job-name=pwinfer
#SBATCH --ntasks=1
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
set -euo pipefail

threads=${SLURM_CPUS_PER_TASK:-1}
export OMP_NUM_THREADS=$threads OMP_PLACES=cores OMP_PROC_BIND=close

share=$(((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) / SLURM_ARRAY_TASK_STEP))
srun --mpi=none --cpus-per-task="$threads" --cpu-bind=cores \
  "${PWINFER:-build/pwinfer}" run "$@" --shard "$share/$SLURM_ARRAY_TASK_COUNT"
