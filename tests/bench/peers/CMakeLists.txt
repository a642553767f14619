# A program for each other engine that is installed. `cmake --build build --target peers` makes them.

find_package(yaml-cpp REQUIRED)
add_library(peer_common OBJECT EXCLUDE_FROM_ALL main.cpp scene.cpp)
target_link_libraries(peer_common PUBLIC fmt::fmt yaml-cpp)
add_custom_target(peers)

function(add_peer name)
    add_executable(peer_${name} EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_libraries(peer_${name} PRIVATE peer_common ${ARGN})
    add_dependencies(peers peer_${name})
endfunction()

find_package(box2d 3 CONFIG QUIET)
if(box2d_FOUND)
    add_peer(box2d3 box2d::box2d)
endif()

# Found for the tests of --target box2d.
if(BOX2D2_INCLUDE_DIR AND BOX2D2_LIBRARY)
    add_peer(box2d2 ${BOX2D2_LIBRARY})
    target_include_directories(peer_box2d2 SYSTEM PRIVATE ${BOX2D2_INCLUDE_DIR})
endif()

find_library(CHIPMUNK_LIBRARY chipmunk)
if(CHIPMUNK_LIBRARY)
    add_peer(chipmunk ${CHIPMUNK_LIBRARY})
endif()
