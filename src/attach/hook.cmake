# Written by kernelgen. CMake's cache names this copy, in the build directory, so that the build follows
# a checkout that has moved, and is a stock one once the attachment is gone, as after "git clean".
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/.kernelgen/attach.cmake")
  include("${CMAKE_CURRENT_SOURCE_DIR}/.kernelgen/attach.cmake")
else()
  message(STATUS "kernelgen: the checkout is no longer attached, so this is a stock build")
  unset(CMAKE_PROJECT_NCCL_INCLUDE_BEFORE CACHE)
  # NCCL's script would empty this next.
  file(REMOVE_RECURSE "${CMAKE_CURRENT_BINARY_DIR}/src/device/gensrc")
endif()
