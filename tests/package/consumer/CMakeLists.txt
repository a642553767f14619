# A game's build in small. It fetches shapekit from SHAPEKIT_URL, or else finds an installed one.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(SHAPEKIT_URL)
    include(FetchContent)
    FetchContent_Declare(shapekit GIT_REPOSITORY ${SHAPEKIT_URL} GIT_TAG ${SHAPEKIT_COMMIT}
                         SOURCE_DIR ${SHAPEKIT_CLONE})
    FetchContent_MakeAvailable(shapekit)
else()
    find_package(shapekit 0.1 REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE shapekit::shapekit)

shapekit_add_shapes(shapes SOURCES art/crate.shape "art/beach ball.shape" STRICT
                    VALIDATE_OPTIONS --target box2d)
shapekit_add_shapes(mended SOURCES art/step.shape FIX OUTPUT_DIRECTORY mended)
