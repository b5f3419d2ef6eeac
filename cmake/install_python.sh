#!/usr/bin/env bash
# Installs the packages of a requirements file into build/venv, unless they are there already.
set -euo pipefail
cd "$(dirname "$0")/.."

requirements=$1
stamp=build/venv/installed-${requirements//\//-}
cmp --silent "$requirements" "$stamp" && exit 0

cmake/install_packages.sh ca-certificates python3-dev python3-venv
echo "Installing the Python packages in $requirements into build/venv" >&2
# The system's Python is the one that python3-venv completes.
[[ -x build/venv/bin/pip ]] || PATH=/usr/bin:$PATH python3 -m venv build/venv
build/venv/bin/pip install --quiet --requirement "$requirements"
cp "$requirements" "$stamp"
