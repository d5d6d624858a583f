# Chooses the architectures: those given to this configure, or else those of the last one, or else
# attach's --arch. An --arch that was given since the last configure wins over that.
file(READ "${KERNELGEN_HOME}/architectures" kernelgen_architectures)
file(READ "${KERNELGEN_HOME}/arch-id" kernelgen_arch_id)

# A -D replaces an entry's help text, so that text tells when the cached value was chosen.
string(MD5 kernelgen_arch_id "${kernelgen_architectures} ${kernelgen_arch_id}")
set(kernelgen_help "Chosen after kernelgen attach ${kernelgen_arch_id}")
if(DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES})
  get_property(kernelgen_last_help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  if(kernelgen_last_help STREQUAL "kernelgen attach --arch $CACHE{CMAKE_CUDA_ARCHITECTURES}")
    unset(CMAKE_CUDA_ARCHITECTURES CACHE)
  elseif(kernelgen_architectures AND NOT kernelgen_last_help STREQUAL kernelgen_help
      AND kernelgen_last_help MATCHES "^(Chosen after kernelgen attach |CUDA architectures$)")
    unset(CMAKE_CUDA_ARCHITECTURES CACHE)
  else()
    set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING "${kernelgen_help}")
  endif()
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "${kernelgen_help}")
endif()

if(kernelgen_architectures AND NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # Older CMakes refuse a target such as 100f while they try the compiler, yet pass it on correctly
  # afterwards. So attach.cmake puts the suffixes back when the first directory is added.
  set(KERNELGEN_ARCHITECTURES "${kernelgen_architectures}")
  string(REGEX REPLACE "([0-9])[af]" "\\1" CMAKE_CUDA_ARCHITECTURES "${kernelgen_architectures}")
  set(KERNELGEN_PLAIN_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
  # This is what a stock build falls back on, since CMake chooses a default only once.
  set(CMAKE_CUDA_ARCHITECTURES "${KERNELGEN_PLAIN_ARCHITECTURES}" CACHE STRING
    "kernelgen attach --arch ${KERNELGEN_PLAIN_ARCHITECTURES}")
elseif(kernelgen_architectures)
  message(WARNING "kernelgen: this build's own architectures (${CMAKE_CUDA_ARCHITECTURES}) win over "
    "attach's --arch (${kernelgen_architectures}). To use those, configure with -UCMAKE_CUDA_ARCHITECTURES.")
endif()
