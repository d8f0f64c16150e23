# shellcheck shell=bash
# Sourced by scripts/run, scripts/test and scripts/bench, which set $root.

venv="${root:?}/.venv"

find_python() {
  local name newest=99 needed="3.11 or later"
  # The last numba release for Intel Macs needs Python 3.13 or earlier.
  [[ $(uname -sm) == "Darwin x86_64" ]] && newest=13 needed="3.11 to 3.13 on an Intel Mac"
  for name in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
    if "$name" -c "import sys; sys.exit(not 11 <= sys.version_info[1] <= $newest)" 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "Landlord War needs Python $needed: install it, or set PYTHON to its path." >&2
  return 1
}

install_with_pip() {
  "$venv/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check \
    --constraint constraints.txt "$@"
}

# uv is several times faster than pip, but ignores pip's settings. So pip does the work if those
# name another package index, and also if uv fails.
install_with_uv() {
  if ! "$venv/bin/python" -m pip config list | grep -E '\.(index-url|no-index)=' >/dev/null; then
    install_with_pip uv &&
      "$venv/bin/uv" pip install --quiet --python "$venv" --constraint constraints.txt "$@" &&
      return
  fi
  install_with_pip "$@"
}

# Installs the project in .venv with the given extras, such as "[dev]", unless it is up to date.
# The second argument names the installer: pip, which is the default, or uv.
set_up_python() {
  local extras="${1:-}" installer="${2:-pip}" stamp="$venv/installed" inputs python
  # A venv holds absolute paths, so one that has moved is out of date too.
  inputs="$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum) $root"
  is_installed() { [[ -x $venv/bin/python ]] && grep -qsxF "$inputs $extras" "$stamp"; }
  is_installed && return

  python="$(find_python)" || return
  mkdir -p "$root/.tools"
  (
    # A server and its bots are often started together, and only one of them may install.
    "$python" -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
    is_installed && exit
    echo "Installing Landlord War$extras in $venv …"
    if [[ ! -x $venv/bin/python ]] || ! grep -qsF " $root " "$stamp"; then
      "$python" -m venv --clear "$venv" || {
        echo "Python cannot make a virtual environment. On Debian, install python3-venv."
        exit 1
      }
    fi
    cd "$root" || exit
    "install_with_$installer" --editable ".$extras" || exit
    grep -qsxF "$inputs " "$stamp" || echo "$inputs " >"$stamp"
    echo "$inputs $extras" >>"$stamp"
  ) 9>"$root/.tools/install.lock" </dev/null >&2
}
