find_package(Catch2 REQUIRED)
find_package(GEOS REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(shapekit_tests ${test_sources})
add_dependencies(shapekit_tests shapekit_tool)
target_include_directories(shapekit_tests PRIVATE .)
target_link_libraries(shapekit_tests PRIVATE shapekit_core Catch2::Catch2 GEOS::geos_c
                                             nlohmann_json::nlohmann_json PNG::PNG rapidcheck)
shapekit_compile_by_folder(shapekit_tests)
# The tests' own code is not worth the time that optimising it or UBSan takes.
target_compile_options(shapekit_tests PRIVATE
    "$<$<CXX_COMPILER_ID:GNU,Clang>:-O0;-fno-sanitize=undefined,float-cast-overflow>")
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
    "SHAPEKIT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";SHAPEKIT_TOOL=\"$<TARGET_FILE:shapekit_tool>\"")

# CTest runs each file's tests apart, so that it can use every core.
list(FILTER test_sources INCLUDE REGEX "_test\\.cpp$")
list(TRANSFORM test_sources REPLACE "^.*/(.*)\\.cpp$" "\\1" OUTPUT_VARIABLE test_names)
list(REMOVE_DUPLICATES test_names)
foreach(name IN LISTS test_names)
    add_test(NAME ${name} COMMAND shapekit_tests --filenames-as-tags "[#${name}]~[may-skip]")
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "No test cases matched")
endforeach()

# A case that may skip is an entry of its own, so that skipping says nothing of any other.
include(${Catch2_DIR}/Catch.cmake)
catch_discover_tests(shapekit_tests TEST_SPEC "[may-skip]" PROPERTIES SKIP_RETURN_CODE 77)

find_package(Python3)
if(Python3_FOUND)
    set(is_slow $<OR:$<BOOL:${SHAPEKIT_SANITIZE}>,$<BOOL:${CMAKE_CROSSCOMPILING}>>)
    add_test(NAME pinned_hashes COMMAND_EXPAND_LISTS
             COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/bench/pinned.py
                     $<${is_slow}:--small> --
                     ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:shapekit_tool>)
else()
    add_test(NAME pinned_hashes COMMAND ${CMAKE_COMMAND} -E echo "skipped: a test needs Python 3")
    set_tests_properties(pinned_hashes PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped: ")
endif()

foreach(sample guard game_loop)
    add_executable(sample_${sample} ${PROJECT_SOURCE_DIR}/samples/${sample}.cpp)
    target_link_libraries(sample_${sample} PRIVATE shapekit::shapekit)
    add_dependencies(shapekit_tests sample_${sample})
endforeach()

# Each is given a folder that it may fill.
foreach(release 0.1 0.2)
    string(REPLACE . _ program program_${release})
    add_executable(${program} compat/${release}/program.cpp)
    target_link_libraries(${program} PRIVATE shapekit::shapekit)
    target_compile_options(${program} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
    add_dependencies(shapekit_tests ${program})
    add_test(NAME compat_${program} COMMAND ${program} ${CMAKE_CURRENT_BINARY_DIR}/${program}_files
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/compat/${release})
endforeach()

add_subdirectory(check/box2d)
add_subdirectory(bench)
add_subdirectory(platforms)
