# shellcheck shell=sh
# Usage: update FILE TEXT
# Writes a state file only if its text changes, so a finished build can be installed by another user.
update() {
  if [ ! -f "$1" ] || [ "$(cat "$1")" != "$2" ]; then
    printf '%s\n' "$2" >"$1.new"
    mv -f "$1.new" "$1"
  fi
}
