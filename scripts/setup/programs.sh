# shellcheck shell=bash
# Sourced by scripts/test, which sets $root. Finds the programs that the tests run, and installs
# those that are not on PATH.

conda_prefix="${root:?}/.tools/conda"
PATH="$PATH:/usr/sbin:$root/.tools/bin"

# Each line names a program, and then its sources in order of preference. conda-forge needs no root,
# and its Redis has WAITAOF, which Debian 12's does not.
PROGRAMS=(
  "redis-server     conda:redis-server    brew:redis           apt:redis-server"
  "grpcurl          conda:grpcurl         brew:grpcurl"
  "docker-compose   conda:docker-compose  brew:docker-compose  apt:docker-compose"
  "nginx            apt:nginx             brew:nginx           conda:nginx"
  "node             conda:nodejs          brew:node            apt:nodejs"
  "npm              conda:nodejs          brew:node            apt:npm"
  "git              apt:git               brew:git             conda:git"
  "jq               apt:jq                brew:jq              conda:jq"
  "chromium-headless-shell,chromium,chromium-browser  apt:chromium-headless-shell  brew:chromium"
)
# Only the C++ example needs these, and its test is marked `long`.
CPP_PROGRAMS=(
  "c++              apt:g++"
  "make             apt:make"
  "pkg-config       apt:pkg-config        brew:pkg-config"
  "grpc_cpp_plugin  apt:protobuf-compiler-grpc,libgrpc++-dev,libprotobuf-dev  brew:grpc"
)

# Succeeds if any of the comma-separated names is on PATH.
has() {
  local name
  for name in ${1//,/ }; do
    command -v "$name" >/dev/null && return
  done
}

conda_program() { type -P micromamba || type -P mamba || type -P conda; }

can_use_conda() { conda_program >/dev/null; }
can_use_brew() { has brew; }
can_use_apt() { has apt-get && { [[ $EUID == 0 ]] || sudo -n true 2>/dev/null; }; }

install_with_conda() {
  local verb=create program
  [[ -d $conda_prefix/conda-meta ]] && verb=install
  "$(conda_program)" "$verb" --yes --quiet --prefix "$conda_prefix" \
    --override-channels --channel conda-forge "$@" || return
  # Only the listed programs go on PATH, so that their dependencies do not hide the system's.
  mkdir -p "$root/.tools/bin"
  for program in "${PROGRAMS[@]%% *}"; do
    if [[ -x $conda_prefix/bin/$program ]]; then
      ln -sf "../conda/bin/$program" "$root/.tools/bin/$program"
    fi
  done
}

install_with_brew() { brew install "$@"; }

install_with_apt() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
}

# Prints the packages of the missing programs for which installer $1 is the best usable source.
wanted_from() {
  local line program sources source
  for line in "${PROGRAMS[@]}"; do
    read -r program sources <<<"$line"
    has "$program" && continue
    for source in $sources; do
      [[ " $failed " == *" ${source%%:*} "* ]] && continue
      "can_use_${source%%:*}" || continue
      [[ $source == "$1":* ]] && tr , '\n' <<<"${source#*:}"
      break
    done
  done | sort -u
}

include_cpp_programs() { PROGRAMS+=("${CPP_PROGRAMS[@]}"); }

set_up_programs() {
  local failed="" installer packages program
  # On the second round, another installer takes over from any that failed.
  for installer in conda brew apt conda brew; do
    packages="$(wanted_from "$installer" | xargs)"
    [[ -n $packages ]] || continue
    echo "Installing with $installer: $packages"
    # shellcheck disable=SC2086
    "install_with_$installer" $packages >/dev/null </dev/null || failed="$failed $installer"
  done
  for program in "${PROGRAMS[@]%% *}"; do
    has "$program" || echo "Cannot install $program, so its tests will fail. Put it on PATH," \
      "or give this script a way to install: micromamba, Homebrew, or root for apt-get."
  done
}
