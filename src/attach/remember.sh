#!/bin/sh
# Usage: remember.sh STATE_DIRECTORY
# Keeps the values that this build gave to the variables of NCCL's Makefiles, for common.mk to give to
# a later "make install". KERNELGEN_GIVEN names those of the command line, and KERNELGEN_RECALLED
# those that came from here.
set -eu

state=$1
here=$(dirname "$0")
# shellcheck source-path=SCRIPTDIR
. "$here/update.sh"

has() {
  case " $1 " in *" $2 "*) ;; *) return 1 ;; esac
}

# shellcheck disable=SC2034 # The loop reads it by name.
KERNELGEN_LAST_ONLY_FUNCS=${KERNELGEN_ONLY_FUNCS-}
names=$({
  printf '%s\n' CUDA_HOME NVCC NVCC_GENCODE NCCL_EXACT_KERNEL_NAMES KERNELGEN_LAST_ONLY_FUNCS
  grep -ohE '(\$[({]|ifn?def +)[A-Z][A-Za-z0-9_]*' "$here"/../makefiles/*.mk "$here/../src/Makefile" \
    "$here/../src/device/Makefile" | sed 's/.*[({ ]//'
} | sort -u)

kept=gencode
overrides=
for name in $names; do
  # These say where to install or how to run, and not what to build.
  case $name in BUILDDIR | CURDIR | DESTDIR | PREFIX | MAKE* | ONLY_FUNCS | SHELL | VERBOSE) continue ;; esac
  value=
  eval "value=\${$name-}"
  [ -n "$value" ] || continue
  kept="$kept $name"
  has "${KERNELGEN_RECALLED-}" "$name" || update "$state/last-$name" "$value"
  if has "${KERNELGEN_GIVEN-}" "$name"; then overrides="$overrides $name"; fi
done
update "$state/overrides" "$overrides"
update "$state/last-gencode" "$(cat "$here/gencode" "$here/arch-id")"
for file in "$state"/last-*; do
  has "$kept" "${file##*/last-}" || rm -f "$file"
done
