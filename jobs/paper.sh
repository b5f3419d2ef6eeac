#!/usr/bin/env bash
# Builds pwinfer, runs the paper's studies under mpirun, prints their tables, and draws the
# supplement's eight figures, all into results/.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install_packages.sh
cmake/install_python.sh jobs/requirements.txt
cmake --preset full --log-level=WARNING
cmake --build --preset full --target pwinfer_program _core --parallel "$(nproc)"

mkdir -p results
for study in iprw_convergence prw_convergence iprw_bootstrap prw_bootstrap; do
  printf '\n== jobs/%s.toml\n' "$study"
  jobs/mpirun.sh run "jobs/$study.toml" --output "results/$study.h5" --force
  PYTHONPATH=build/python build/venv/bin/python -m pwinfer plot "results/$study.h5" \
    --output results/all_figures >/dev/null
done

number=0
for figure in iprw_convergence-{density-size7-separation{0,1},ks} \
  prw_convergence-{density-size10,ks} iprw_bootstrap-bootstrap-separation{0,1} \
  prw_bootstrap-bootstrap; do
  cp "results/all_figures/$figure.png" "results/figure$((++number)).png"
done
printf "\nThe supplement's figures are results/figure1.png to results/figure%s.png\n" "$number"
