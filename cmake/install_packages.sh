#!/usr/bin/env bash
# Installs what is missing of the Debian or Ubuntu packages that the build needs, and of any named.
set -euo pipefail

packages=(
  g++ cmake ninja-build git libboost-dev libcli11-dev libeigen3-dev libfast-float-dev
  libfmt-dev libhdf5-dev libhwy-dev libopenmpi-dev libtomlplusplus-dev libutf8proc-dev
  nlohmann-json3-dev openmpi-bin zlib1g-dev "$@"
)

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu. Assuming that the equivalents of these are installed:" >&2
  echo "  ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing missing packages: ${missing[*]}" >&2
apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet=2)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null
