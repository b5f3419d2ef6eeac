#!/usr/bin/env bash
# Runs pwinfer on this machine's cores: jobs/mpirun.sh run STUDY.toml
# THREADS (default 1) sets the threads of a rank, and RANKS (default: as many as fit) the ranks.
set -euo pipefail

threads=${THREADS:-1}
# Without PE, Open MPI may bind a rank to one core and leave all its threads to share it.
options=(--map-by "slot:PE=$threads")
[[ -z ${RANKS:-} ]] || options+=(-np "$RANKS")
((EUID != 0)) || options+=(--allow-run-as-root)
# Ranks on one machine need no ssh, but Open MPI refuses to start unless it finds some agent.
command -v ssh >/dev/null || options+=(--mca plm_rsh_agent false)

exec mpirun "${options[@]}" "$(dirname "$0")/../build/pwinfer" "$@" --threads "$threads"
