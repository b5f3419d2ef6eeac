#!/usr/bin/env bash
# Starts a one-node SLURM with no network but loopback, and runs the sbatch scripts on it. Needs root.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")

if [[ ${1:-} != inside ]]; then
  "$root/cmake/install_packages.sh" hdf5-tools iproute2 munge slurm-client slurmctld slurmd
  # When this script ends, so does every process in its namespace.
  exec unshare --net --uts --pid --fork --kill-child --mount-proc "$root/tests/slurm/run.sh" inside
fi

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, glibc resolves no IPv4 name for SLURM
work=$(mktemp -d)
trap 'status=$?; ((status == 0)) || tail -n 20 "$work"/*.out "$work"/*.log; rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
export SLURM_CONF=$work/slurm.conf PWINFER=$root/build/pwinfer
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket,cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
KillOnBadExit=1
MpiDefault=none
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 $(slurmd -C | grep -o 'CPUs=.*ThreadsPerCore=[0-9]*')
PartitionName=all Nodes=localhost Default=YES
CONF
mkdir state spool
mungekey --create --keyfile munge.key
munged --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
  --pid-file "$work/munge.pid" --log-file "$work/munge.log" --seed-file "$work/munge.seed"
slurmctld
slurmd

wait_until() {
  for _ in {1..900}; do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.2
  done
  echo "timed out waiting for: $*" >&2
  return 1
}
has_saved_work() { "$PWINFER" show "$1" | grep '^unfinished: [1-9]'; }
is_gone() { [[ -z $(squeue --noheader --jobs "$1") ]]; }

cat >study.toml <<'STUDY'
kind = "convergence"
replications = 400000
population = { space = "grid", size = 7, separation = [0, 1] }
sampling.n = [100, 1000]
STUDY
"$PWINFER" run study.toml --output direct.h5 >/dev/null 2>&1

# One rank is slow to exit, as on a large job, so that KillOnBadExit would catch it.
cat >lingering <<WRAPPER
#!/bin/sh
trap : USR1
"$PWINFER" "\$@"
status=\$?
[ "\$SLURM_PROCID.\$status" != 1.75 ] || sleep 2
exit \$status
WRAPPER
chmod +x lingering

job=$(PWINFER=$work/lingering sbatch --parsable --ntasks=2 "$root/jobs/study.sbatch" study.toml \
  --output requeued.h5 --checkpoint-every 0.1)
wait_until has_saved_work requeued.h5
scancel --signal=USR1 "$job"
wait_until is_gone "$job"
grep 'trying pmix' "slurm-$job.out"
grep 'stopped and saved' "slurm-$job.out"
grep 'resuming with' "slurm-$job.out"
h5diff direct.h5 requeued.h5 /cells

# Tasks that cannot meet are refused, but a command typed in an interactive task runs alone.
distance=("$PWINFER" distance "$root/jobs/calibration/likert.csv" --weights "r,s")
(srun --ntasks=2 "${distance[@]}" 2>&1 || true) | grep 'cannot reach each other'
for type in none pmix; do
  typed="[ ! -t 0 ] || ${distance[*]} >$type.out; exit"
  timeout 60 script --quiet --return /dev/null </dev/null \
    --command "srun --mpi=$type --ntasks=2 --pty bash --norc -ic '$typed'"
  grep Distance "$type.out"
done

# A site's default that works is kept.
sed --in-place s/MpiDefault=none/MpiDefault=pmix/ slurm.conf
sbatch --wait --ntasks=2 --output=default.out "$root/jobs/study.sbatch" study.toml --output direct.h5
[[ $(grep --count -e 'already finished' -e 'trying pmix' default.out) == 1 ]]

array=$(sbatch --parsable --array=0-2 "$root/jobs/array.sbatch" study.toml --output array.h5 \
  --checkpoint-every 0.1)
job=$(sbatch --parsable --dependency="afterany:$array" --cpus-per-task=2 \
  "$root/jobs/study.sbatch" study.toml --output array.h5)
wait_until has_saved_work array.h5
scancel --full --signal=KILL "${array}_0"
wait_until is_gone "$job"
grep 'resuming with' "slurm-$job.out" | grep --invert-match 'with 2400000 of'
h5diff direct.h5 array.h5 /cells
echo "SLURM: a requeued job and a job array with a lost task both gave the direct run's result"
