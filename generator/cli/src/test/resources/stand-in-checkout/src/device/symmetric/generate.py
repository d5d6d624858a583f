#!/bin/sh
mkdir -p "$1"
echo "stock symmetric" >"$1/sym_kernels_host.cc"
echo "LIB_OBJS_SYM_GEN = \$(OBJDIR)/genobj/symmetric/sym_kernels_host.cc.o" >"$1/rules.mk"
echo sym_kernels_host.cc
