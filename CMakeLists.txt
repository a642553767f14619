cmake_minimum_required(VERSION 3.25)
set(VCPKG_MANIFEST_DIR ${CMAKE_CURRENT_SOURCE_DIR}/tools/vcpkg CACHE PATH "Where vcpkg.json is")
project(shapekit VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Validate, convert, collide and simulate 2D collision shapes")

option(SHAPEKIT_BUILD_TESTS "Build the tests and the benchmark" OFF)
option(SHAPEKIT_WERROR "Treat compiler warnings as errors" OFF)
option(SHAPEKIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHAPEKIT_FUZZ "Build the fuzz targets, with the sanitizers; needs Clang" OFF)
option(SHAPEKIT_INSTALL "Provide the install and package targets" ${PROJECT_IS_TOP_LEVEL})
option(SHAPEKIT_UNITY "Compile a folder at a time, which halves a fresh build" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # A fused multiply-add rounds differently, so results would depend on the processor.
    add_compile_options(-ffp-contract=off -fno-math-errno)
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                        $<$<BOOL:${SHAPEKIT_WERROR}>:-Werror>)
    # Clang blames us for a deprecated call inside libstdc++ 12's stable_sort.
    add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endif()
if(MSVC)
    add_compile_options(/utf-8 /bigobj /Zc:preprocessor)
elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # On Windows GCC cannot align the stack for AVX, yet spills to it as if it had.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj,-muse-unaligned-vector-move>)
endif()

if(SHAPEKIT_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(SHAPEKIT_SANITIZE OR SHAPEKIT_FUZZ)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    # Assertions stay on, whatever the build type.
    add_compile_options(${sanitizers} -fno-omit-frame-pointer -UNDEBUG)
    add_link_options(${sanitizers})
endif()

find_package(fmt REQUIRED)
include(lib/cmake/unity.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
include(lib/cmake/shapekit-shapes.cmake)
if(SHAPEKIT_INSTALL)
    include(lib/cmake/install.cmake)
endif()
if(SHAPEKIT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(SHAPEKIT_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
