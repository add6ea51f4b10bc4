#!/usr/bin/env bash
# Installs the programs that `npm run test:external` runs. What is there already is left alone.
set -euo pipefail
FOLDER=${SHADER_REFERENCES:-$HOME/.cache/shader-references}

give_up() {
  echo "$1" >&2
  exit 1
}

# Debian's builds of the shader tools are too old to compare with.
from_conda_forge() {
  local prefix=$FOLDER/$1 program=$2
  shift 2
  [ ! -x "$prefix/bin/$program" ] || return 0
  command -v micromamba >/dev/null || give_up "Install micromamba, and run this again."
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

from_debian() {
  [ $# -gt 0 ] || return 0
  command -v apt-get >/dev/null || give_up "Install these, and run this again: $*"
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq "$@" >/dev/null
}

has_any() {
  for program; do command -v "$program" >/dev/null && return 0; done
  return 1
}

# Tests compare text with these versions, to the byte.
from_conda_forge env spirv-val glslang=16.6.0 spirv-headers=1.4.350.0 spirv-tools=2026.2 \
  shaderc mesa-lavapipe libvulkan-loader
# Later versions of Bazel fetch their own rules from the network.
from_conda_forge bazel bazel bazel=7
from_conda_forge runtimes deno bun deno "nodejs>=24"
from_conda_forge neovim nvim "nvim>=0.11"
# It takes 430 MB, and only `npm run test:vscode` needs it.
[ "${1:-}" != --code-server ] || from_conda_forge code-server code-server code-server

missing=()
has_any "${CHROMIUM:-chromium}" chromium-browser google-chrome || missing+=(chromium)
has_any ninja || missing+=(ninja-build)
has_any make || missing+=(make)
has_any c++ || missing+=(g++)
[ -f /usr/include/vulkan/vulkan.hpp ] || missing+=(libvulkan-dev)
has_any clang++ clang++-19 || missing+=(clang)
[ -f /usr/include/GLES3/gl32.h ] && [ -f /usr/share/glvnd/egl_vendor.d/50_mesa.json ] ||
  missing+=(libegl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri)
has_any cmake || missing+=(cmake)
has_any spirv-cross || missing+=(spirv-cross)
from_debian "${missing[@]}"

echo "The reference tools are in $FOLDER."
