# A program for each Box2D that is installed, since one program cannot link both. The tests skip
# those that are not built.

function(add_hull_program version)
    add_executable(box2d${version}_hull hull.cpp)
    target_compile_definitions(box2d${version}_hull PRIVATE BOX2D_MAJOR=${version})
    target_link_libraries(box2d${version}_hull PRIVATE ${ARGN})
    add_dependencies(shapekit_tests box2d${version}_hull)
endfunction()

find_path(BOX2D2_INCLUDE_DIR box2d/b2_polygon_shape.h)
# Box2D 3 has a library of the same name, and may be on the prefix path.
find_library(BOX2D2_LIBRARY box2d HINTS ${BOX2D2_INCLUDE_DIR}/../lib NO_CMAKE_PATH)
if(BOX2D2_INCLUDE_DIR AND BOX2D2_LIBRARY)
    add_hull_program(2 ${BOX2D2_LIBRARY})
    target_include_directories(box2d2_hull SYSTEM PRIVATE ${BOX2D2_INCLUDE_DIR})
endif()

find_package(box2d 3 CONFIG QUIET)
if(box2d_FOUND)
    add_hull_program(3 box2d::box2d)
    # For the tests that compile an exported header.
    set(includes $<TARGET_PROPERTY:box2d::box2d,INTERFACE_INCLUDE_DIRECTORIES>)
    file(GENERATE OUTPUT $<TARGET_FILE_DIR:shapekit_tool>/box2d3_flags.txt CONTENT
         "-isystem$<JOIN:${includes},\n-isystem>\n$<TARGET_FILE:box2d::box2d>\n-lm\n-pthread\n")
endif()
