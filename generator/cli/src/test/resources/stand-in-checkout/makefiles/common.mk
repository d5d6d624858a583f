STAND_IN_COMPILER := sh $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../compiler.sh)
NVCC := $(STAND_IN_COMPILER)
CXX := $(STAND_IN_COMPILER)
NVCC_GENCODE ?= -gencode=arch=compute_80,code=sm_80
NVCUFLAGS := $(NVCC_GENCODE)
CUDA_VERSION = 13.0
