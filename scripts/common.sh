# shellcheck shell=bash
# Installing and building, for the scripts that source this file. All of it speaks on standard
# error, so that standard output holds only results.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(getconf _NPROCESSORS_ONLN)

program_packages=(g++ make cmake libboost-dev libhwy-dev librandom123-dev libfmt-dev libcli11-dev
  libgmp-dev nlohmann-json3-dev bubblewrap)
dev_packages=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev python3 libxml2-utils
  libopenmpi-dev openmpi-bin mold)
# From version 21 on, clang-tidy skips the libraries' headers, which took most of its time.
clang_packages=(clang-22 llvm-22 libclang-rt-22-dev libomp-22-dev)
lint_packages=("${clang_packages[@]}" clang-tidy-22 clang-format shellcheck flake8 mypy eslint
  node-typescript rustfmt)
language_packages=(default-jdk-headless nodejs golang-go rustc)
binding_packages=(python3-dev pybind11-dev)
python_packages=("${binding_packages[@]}" python3-numpy python3-scipy python3-pandas python3-pytest
  python3-nbclient python3-ipykernel)
browser_packages=(chromium chromium-driver python3-selenium fonts-liberation)

# 1 and 3 are verdicts, so a failure to set up must not end with either.
give_up() {
  echo "knightwalk: $*" >&2
  exit 2
}

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here, so nothing is installed. The build needs, by Debian's names: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local remedy="as root, run: apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || give_up "packages are missing and there is no sudo; $remedy"
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}" >&2
  # One unreachable source fails the update, though the rest may have all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    give_up "the packages could not be installed; $remedy"
}

# install_for program|dev|bindings|lint|all: each includes the ones before it.
install_for() {
  local packages=("${program_packages[@]}")
  [[ $1 == program ]] || packages+=("${dev_packages[@]}")
  [[ $1 != bindings ]] || packages+=("${binding_packages[@]}")
  [[ $1 != lint && $1 != all ]] ||
    packages+=("${lint_packages[@]}" "${language_packages[@]}" "${python_packages[@]}")
  [[ $1 != all ]] || packages+=("${browser_packages[@]}")
  install_missing "${packages[@]}"
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  echo "$output" >&2
  return 1
}

# Compilers run faster when malloc asks for huge pages.
with_huge_pages() { GLIBC_TUNABLES=glibc.malloc.hugetlb=1 "$@"; }

# configure PRESET [OPTIONS OF cmake]
configure() {
  (cd "$root" && quietly cmake --preset "$@") || give_up "CMake could not set up the build; see above"
}

# build PRESET [OPTIONS OF cmake --build]
build() {
  configure "$1"
  (cd "$root" && quietly with_huge_pages cmake --build --parallel "$cores" --preset "$@") ||
    give_up "the build failed; see above"
}
