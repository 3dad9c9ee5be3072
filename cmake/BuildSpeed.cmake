# Most compile time goes into parsing and instantiating the standard library, once for each source file.
# Precompiled headers remove the parsing, and unity batches share the instantiations.
option(ORRERY_UNITY_BUILD "Compile the source files of a target in batches" ON)
set(CMAKE_UNITY_BUILD ${ORRERY_UNITY_BUILD})
# Small enough that an edit to one file recompiles in seconds.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 8)
if(ORRERY_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # This warning is for headers, and GCC takes each source file of a batch for one.
    add_compile_options(-Wno-subobject-linkage)
    # In kB. GCC's garbage collector otherwise takes up to a tenth of the time, to save a sixth of the memory.
    add_compile_options(--param=ggc-min-heapsize=1000000)
endif()

find_program(CCACHE ccache)
if(CCACHE)
    # With a base directory, clones in different directories share their results.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
        CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

set(ORRERY_STANDARD_HEADERS <algorithm> <array> <atomic> <charconv> <cmath> <filesystem> <functional> <map> <memory>
    <mutex> <numeric> <optional> <ranges> <set> <span> <string> <unordered_map> <vector> <fmt/format.h>)

# orrery_add_precompiled_header(NAME header...)
# Makes the target NAME, whose header others take with target_precompile_headers(... REUSE_FROM NAME).
function(orrery_add_precompiled_header name)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_precompile_headers(${name} PRIVATE ${ORRERY_STANDARD_HEADERS} ${ARGN})
endfunction()

orrery_add_precompiled_header(orrery-pch)
