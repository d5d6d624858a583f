add_subdirectory(device)
add_custom_target(nccl_header)
add_library(nccl STATIC $<TARGET_OBJECTS:nccl_device>)
set_target_properties(nccl PROPERTIES
  LINKER_LANGUAGE CXX PREFIX "" SUFFIX "" OUTPUT_NAME library ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
