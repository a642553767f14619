find_package(GEOS REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
# Headers only: loading libhwy would add milliseconds to every start.
find_path(HWY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)
find_path(WEBP_INCLUDE_DIR webp/decode.h REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)

set(zstd $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)

# The library's code. Tests link these objects to reach what the shared library hides.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(shapekit_core OBJECT ${core_sources})
target_include_directories(shapekit_core PUBLIC include src)
target_include_directories(shapekit_core SYSTEM
                           PRIVATE ${HWY_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${DTL_INCLUDE_DIR}
                                   ${WEBP_INCLUDE_DIR} ${MUSTACHE_INCLUDE_DIR} ${UTF8_INCLUDE_DIR})
target_link_libraries(shapekit_core PUBLIC fmt::fmt
                      PRIVATE GEOS::geos_c PNG::PNG ZLIB::ZLIB nlohmann_json::nlohmann_json
                              pugixml::pugixml yaml-cpp ${zstd} TBB::tbb
                              ${B64_LIBRARY} ${WEBP_LIBRARY})
target_compile_definitions(shapekit_core PRIVATE $<$<PLATFORM_ID:Windows>:SHAPEKIT_BUILDING>)
set_target_properties(shapekit_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
shapekit_compile_by_folder(shapekit_core)
file(GLOB tool_formats LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/src/formats
     src/formats/*)
list(FILTER tool_formats EXCLUDE REGEX "\\.|^native$")
shapekit_optimize_lightly(shapekit_core ${tool_formats} batch draw project scene)
set_source_files_properties(src/batch/scene_batch.cpp PROPERTIES COMPILE_DEFINITIONS
                            SHAPEKIT_VERSION="${PROJECT_VERSION}")
include(cmake/page.cmake)

# The engine's vector code takes minutes a file to instrument in full.
set(vector_sources broad_phase/fat_boxes narrow_phase/manifolds narrow_phase/narrow_phase
                   solver/group_solver solver/joint_solver transforms)
list(TRANSFORM vector_sources REPLACE ".+" "src/dynamics/\\0.cpp")
if(SHAPEKIT_FUZZ)
    # No parser is in it.
    set_source_files_properties(${vector_sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
elseif(SHAPEKIT_SANITIZE)
    # These checks force every temporary into memory. Bounds and arithmetic are still checked.
    set(lighter -O1 -fno-sanitize-address-use-after-scope
                -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size)
    set_source_files_properties(${vector_sources} PROPERTIES COMPILE_OPTIONS "${lighter}")
endif()

add_library(shapekit SHARED)
add_library(shapekit::shapekit ALIAS shapekit)
target_link_libraries(shapekit PRIVATE shapekit_core)
target_compile_features(shapekit PUBLIC cxx_std_20)
target_include_directories(shapekit PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(shapekit PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Hidden visibility alone would still export the standard library's templates.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(shapekit PRIVATE LINKER:--version-script=${exports})
    set_target_properties(shapekit PROPERTIES LINK_DEPENDS ${exports})
endif()
