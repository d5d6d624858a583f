# kernelgen_target_sources(<target> CATALOG <file> [OPTIONS <option>...])
#
# Generates a catalog's kernels and adds them to a target. It runs again when the options, a catalog,
# a template or a selection change. KERNELGEN is the command, as a list; the default is the launcher
# beside this file, or else the one on the PATH.
include_guard(GLOBAL)

if(NOT KERNELGEN AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/kernelgen")
  set(KERNELGEN sh "${CMAKE_CURRENT_LIST_DIR}/kernelgen")
elseif(NOT KERNELGEN)
  find_program(KERNELGEN kernelgen REQUIRED)
endif()

set(_KERNELGEN_ARCH_FLAG "(^| )--?(gencode|generate-code|arch|gpu-architecture|code|gpu-code)[= ]+[^ ]+"
    CACHE INTERNAL "Matches one of nvcc's architecture flags")

# Gives the library of files with own targets the settings that its owner has when its directory ends.
function(_kernelgen_follow library target flags_then)
  foreach(property CUDA_STANDARD CUDA_STANDARD_REQUIRED CUDA_EXTENSIONS CUDA_SEPARABLE_COMPILATION
                   CUDA_RUNTIME_LIBRARY CUDA_VISIBILITY_PRESET CUDA_COMPILER_LAUNCHER VISIBILITY_INLINES_HIDDEN
                   POSITION_INDEPENDENT_CODE COMPILE_FLAGS MSVC_RUNTIME_LIBRARY JOB_POOL_COMPILE)
    get_target_property(value ${target} ${property})
    if(NOT value MATCHES "NOTFOUND$")
      set_property(TARGET ${library} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  get_target_property(earlier ${target} MANUALLY_ADDED_DEPENDENCIES)
  if(earlier)
    add_dependencies(${library} ${earlier})
  endif()
  get_target_property(options ${target} COMPILE_OPTIONS)
  if(NOT CMAKE_CUDA_FLAGS STREQUAL "${${flags_then}}")
    message(FATAL_ERROR "kernelgen: CMAKE_CUDA_FLAGS changed after kernelgen_target_sources(${target}), "
                        "so the files with targets of their own would miss the change; set it before the call.")
  elseif(options MATCHES "--?(gencode|generate-code|arch|gpu-architecture)[=; ]")
    message(WARNING "kernelgen: the files with targets of their own are also compiled for the architectures in the "
                    "compile options of ${target}; name those in CUDA_ARCHITECTURES or CMAKE_CUDA_FLAGS instead.")
  endif()
endfunction()

# CMake knows architectures only for a whole target, and CMAKE_CUDA_FLAGS only for a whole directory.
# So the files with targets of their own go into an object library in a directory of its own.
function(_kernelgen_own_targets target library output sources)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL OBJECT_LIBRARY)
    message(FATAL_ERROR "kernelgen: some files have targets of their own, whose objects the object library "
                        "${target} can't pass on; make it a STATIC library.")
  endif()
  set(${library}_flags "${CMAKE_CUDA_FLAGS}" CACHE INTERNAL "CMAKE_CUDA_FLAGS when ${library} was made")
  string(REGEX REPLACE "${_KERNELGEN_ARCH_FLAG}" "" CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
  file(CONFIGURE OUTPUT "${output}.own/CMakeLists.txt" CONTENT "add_library(@library@ OBJECT \${sources})\n" @ONLY)
  add_subdirectory("${output}.own" "${output}.own/build")
  set_property(TARGET ${library} PROPERTY CUDA_ARCHITECTURES OFF)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
    set_property(TARGET ${library} PROPERTY ${property} "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${library}>)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _kernelgen_follow ${library} ${target} ${library}_flags)")
endfunction()

# Adds the sources to the target, each with the targets and flags that the catalog gives it.
function(_kernelgen_add_sources target output names beside_catalog)
  include("${output}/kernelgen_flags.cmake" OPTIONAL)
  if(kernelgen_shares_globals AND CMAKE_CUDA_COMPILER_ID STREQUAL NVIDIA
     AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    target_compile_options(${target} PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-static-global-template-stub=false>)
  endif()
  set(own "")
  foreach(name IN LISTS names)
    if(kernelgen_gencode_${name})
      list(APPEND own "${output}/${name}")
    else()
      target_sources(${target} PRIVATE "${output}/${name}")
    endif()
  endforeach()
  set(owners ${target})
  if(own)
    cmake_path(GET output FILENAME library)
    string(MAKE_C_IDENTIFIER "${library}" library)
    _kernelgen_own_targets(${target} ${library} "${output}" "${own}")
    list(APPEND owners ${library})
  endif()
  # The target's include path starts with its first catalog's directories, so a later one's go on its files.
  get_target_property(later ${target} _KERNELGEN_HAS_CATALOG)
  set_property(TARGET ${target} PROPERTY _KERNELGEN_HAS_CATALOG TRUE)
  foreach(name IN LISTS names)
    if(later)
      set_property(SOURCE "${output}/${name}" TARGET_DIRECTORY ${owners}
                   PROPERTY INCLUDE_DIRECTORIES "${output}" "${beside_catalog}")
    endif()
    if(DEFINED kernelgen_flags_${name})
      set_property(SOURCE "${output}/${name}" TARGET_DIRECTORY ${owners}
                   PROPERTY COMPILE_FLAGS "${kernelgen_gencode_${name}} ${kernelgen_flags_${name}}")
    endif()
  endforeach()
endfunction()

# Names a directory that no other call has, though its catalog may have the same name or be the same.
function(_kernelgen_new_directory result base)
  get_property(taken GLOBAL PROPERTY _KERNELGEN_DIRECTORIES)
  set(directory "${base}")
  set(number 1)
  while(directory IN_LIST taken)
    math(EXPR number "${number} + 1")
    set(directory "${base}_${number}")
  endwhile()
  set_property(GLOBAL APPEND PROPERTY _KERNELGEN_DIRECTORIES "${directory}")
  set(${result} "${directory}" PARENT_SCOPE)
endfunction()

function(kernelgen_target_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" CATALOG OPTIONS)
  if(NOT arg_CATALOG OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write kernelgen_target_sources(<target> CATALOG <file> [OPTIONS <option>...])")
  endif()
  cmake_path(GET arg_CATALOG STEM stem)
  _kernelgen_new_directory(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_${stem}_gensrc")
  set(input_list "${output}.kernelgen/inputs")
  cmake_path(ABSOLUTE_PATH arg_CATALOG NORMALIZE OUTPUT_VARIABLE catalog)
  cmake_path(GET catalog PARENT_PATH beside_catalog)
  # The toolkit decides between the entries of a catalog's targets.
  if(CMAKE_CUDA_COMPILER_ID STREQUAL NVIDIA AND NOT arg_OPTIONS MATCHES "(^|;)--cuda")
    list(APPEND arg_OPTIONS --cuda ${CMAKE_CUDA_COMPILER_VERSION})
  endif()
  file(MAKE_DIRECTORY "${output}.kernelgen")
  file(REMOVE "${input_list}")
  execute_process(
    COMMAND ${KERNELGEN} generate "${output}" --catalog "${arg_CATALOG}" --build cmake
            --inputs "${input_list}" ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    OUTPUT_VARIABLE sources OUTPUT_STRIP_TRAILING_WHITESPACE
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "kernelgen could not generate ${arg_CATALOG}: ${failed}; its message is above.")
  endif()
  list(REMOVE_ITEM sources "")
  if(NOT sources)
    message(FATAL_ERROR "${arg_CATALOG} lists no sources; give it a 'listing' under 'templates'.")
  endif()
  _kernelgen_add_sources(${target} "${output}" "${sources}" "${beside_catalog}")
  # CMake runs again when an input changes, or when any generated file is gone.
  file(STRINGS "${output}/.kernelgen-manifest" generated ENCODING UTF-8)
  list(POP_FRONT generated)
  list(TRANSFORM generated PREPEND "${output}/")
  file(STRINGS "${input_list}" inputs ENCODING UTF-8)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs} ${generated})
  # A header beside the catalog comes before one of the same name elsewhere.
  target_include_directories(${target} PRIVATE "${output}" "${beside_catalog}" "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()
