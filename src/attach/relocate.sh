#!/bin/sh
# Usage: relocate.sh CHECKOUT OBJECT_DIRECTORY, with the directory spelled as Make spells it.
# Make's dependency files and NCCL's list of device objects hold absolute paths. After a copy or a
# move they would name another build's files, so this gives them today's paths, and keeps their times.
set -eu

checkout=$1
build=${2%/obj/device}
state=$2/kernelgen
here=$(cd "$(dirname "$0")" && pwd)
location="$checkout $build"

[ "$location" != "$(cat "$state/location" 2>/dev/null)" ] || exit 0
before=$(cat "$state/owner" 2>/dev/null) || before=$checkout
mkdir -p "$state"
(
  cd "$build"
  files=$(find -H obj -type f \( -name '*.d' -o -name '*.dep' -o -name manifest \) -exec \
    awk -v build="$build" -v checkout="$checkout" -v old_checkout="$before" -f "$here/relocate.awk" {} +)
  for file in $files; do
    touch -r "$file" "$file.relocated"
    mv -f "$file.relocated" "$file"
  done
)
# shellcheck source-path=SCRIPTDIR
. "$here/update.sh"
update "$state/location" "$location"
