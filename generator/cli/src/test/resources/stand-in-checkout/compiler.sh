#!/bin/sh
# Logs each compile, and makes an "object" that is a copy of its source.
set -eu
all=$*
depfile=
while [ $# -gt 0 ]; do
  case $1 in
    -o) object=$2 && shift ;;
    -MF) depfile=$2 && shift ;;
    -MT) shift ;;
    *.cu | *.cc) source=$1 ;;
  esac
  shift
done
root=$(cd "$(dirname "$0")" && pwd)
echo "$(basename "$source") $all" >>"$root/../compiles.log"
if [ -n "$depfile" ]; then echo "$object: $source $root/src/device/common.h" >"$depfile"; fi
cp "$source" "$object"
