# Gives the library shapekit::shapekit, the command shapekit::tool and shapekit_add_shapes().
include("${CMAKE_CURRENT_LIST_DIR}/shapekit-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/shapekit-shapes.cmake")
