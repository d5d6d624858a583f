#!/bin/sh
# Usage: host.sh OBJECT_DIRECTORY [VARIABLE=VALUE...], in NCCL's src.
# Brings the host units of a Make build up to date. A dry run shows which sources are compiled just
# as a unit would be; a source with flags, steps or prerequisites of its own is never merged.
set -eu

objects=$1
shift
state=$objects/kernelgen
here=$(dirname "$0")
# shellcheck source-path=SCRIPTDIR
. "$here/update.sh"

merge_nothing() {
  rm -f "$state/host/merged"
  exit 0
}

[ "$(cat "$state/host-layout")" = packed ] || merge_nothing
commands=$("$KERNELGEN_MAKE" --no-print-directory -n -B -f "$here/library.mk" kernelgen-list "$@")
listing=$(printf '%s\n' "$commands" | awk -v build="${objects%/obj/device}/" -f "$here/listing.awk")
update "$state/host-objects" "$(printf '%s\n' "$listing" | sed -n 's/^object //p')"
update "$state/host-listing" "$(printf '%s\n' "$listing" | sed '/^object /d')"
grep -q '^source ' "$state/host-listing" || merge_nothing
exec sh "$here/refresh.sh" host "$objects"
