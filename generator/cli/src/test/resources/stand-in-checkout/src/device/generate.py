#!/bin/sh
# Like NCCL 2.27's script, this empties its directory and dies on a nested one.
set -e
mkdir -p "$1"
for file in "$1"/*; do [ ! -e "$file" ] || rm "$file"; done
echo "stock device" >"$1/host_table.cc"
echo "LIB_OBJS_GEN = \$(OBJDIR)/genobj/host_table.cc.o" >"$1/rules.mk"
echo host_table.cc
