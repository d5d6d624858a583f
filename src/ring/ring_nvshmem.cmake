# Adds the kernels to the library, if NVSHMEM is found. Sets ring_status and nvshmem_linked.
find_path(NVSHMEM_INCLUDE_DIR nvshmem.h HINTS "${NVSHMEM_HOME}" PATH_SUFFIXES include nvshmem)
# Python's wheel has the host library under its versioned name only.
find_library(NVSHMEM_HOST_LIBRARY NAMES nvshmem_host libnvshmem_host.so.3
             HINTS "${NVSHMEM_HOME}" PATH_SUFFIXES lib nvshmem)
find_library(NVSHMEM_DEVICE_LIBRARY nvshmem_device HINTS "${NVSHMEM_HOME}" PATH_SUFFIXES lib nvshmem)
if(NOT NVSHMEM_INCLUDE_DIR)
  if(NVSHMEM_HOME)
    message(FATAL_ERROR "NVSHMEM_HOME is ${NVSHMEM_HOME}, which has no include/nvshmem.h")
  endif()
  set(ring_status "no: NVSHMEM was not found; set NVSHMEM_HOME")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80 90 CACHE STRING "The GPUs to build for")
endif()
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()
enable_language(CUDA)

include(ring_kernels.cmake)
if(NVSHMEM_HOST_LIBRARY AND NVSHMEM_DEVICE_LIBRARY)
  set(kernel_target ring)
  # Linking the device code here lets plain C++ programs use the library.
  set_target_properties(ring PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
  target_link_libraries(ring PRIVATE "${NVSHMEM_DEVICE_LIBRARY}" "${NVSHMEM_HOST_LIBRARY}")
  set(nvshmem_linked ON)
  set(ring_status "yes, on NVSHMEM in ${NVSHMEM_INCLUDE_DIR}, for GPUs ${CMAKE_CUDA_ARCHITECTURES}")
else()
  set(kernel_target ring_kernels)
  add_library(ring_kernels OBJECT)
  set(ring_status "no: NVSHMEM's libraries were not found, so the kernels are only compiled")
endif()

target_sources(${kernel_target} PRIVATE ring_nvshmem.cu ring_device_table.cu ${RING_KERNEL_SOURCES})
target_include_directories(${kernel_target} SYSTEM PRIVATE "${NVSHMEM_INCLUDE_DIR}")
set_target_properties(${kernel_target} PROPERTIES
                      CUDA_STANDARD 17 CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}"
                      CUDA_SEPARABLE_COMPILATION ON)
# With more registers, a block of 1024 threads wouldn't launch.
target_compile_options(${kernel_target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-maxrregcount=64>)
