#pragma once

#include <shapekit/scene.h>

#include "support/levels.h"
#include "support/worlds.h"

// Levels that are run as scenes.

namespace shapekit::test {

inline Result<Scene> scene_from(const std::string& content, const std::string& name,
                                const std::vector<Override>& overrides = {}) {
    const Result<SceneFile> file = SceneFile::parse(content, name);
    return file ? file->build(overrides) : file.error();
}

inline World world_after(const Scene& scene, int steps) {
    World world = *scene.start();
    run(world, steps);
    return world;
}

inline BodySettings body_named(const Scene& scene, std::string_view name) {
    for (BodyId id = 0; id < scene.body_count(); ++id) {
        if (scene.body(id).name == name) return scene.body(id);
    }
    throw std::runtime_error("no body is named " + std::string(name));
}

/// A pendulum whose hinge has already turned by 0.25, and a spinning toy with a low centre of mass.
inline const std::string yard = R"({"gravity": {"x": 0, "y": -20}, "stepsPerSecond": 120, "body": [
    {"name": "floor", "fixture": [{"filter-categoryBits": 2,
     "edge": {"vertex1": {"x": -50, "y": 0}, "vertex2": {"x": 50, "y": 0}}}]},
    {"name": "hook", "position": {"x": 9, "y": 5}},
    {"name": "bob", "type": 2, "position": {"x": 9, "y": 5}, "angle": 0.25,
     "fixture": [{"density": 1, "circle": {"center": {"x": 0, "y": -2}, "radius": 0.5}}]},
    {"name": "toy", "type": 2, "position": {"x": 0, "y": 3}, "linearVelocity": {"x": 1, "y": 2},
     "massData-mass": 50, "massData-center": {"x": 0, "y": -0.8}, "massData-I": 40,
     "fixture": [{"friction": 0.2, "filter-maskBits": 1, "circle": {"center": 0, "radius": 1}}]}],
    "joint": [{"type": "revolute", "name": "swing", "bodyA": 2, "bodyB": 1, "enableLimit": true,
               "lowerLimit": -1, "upperLimit": 0.5, "enableMotor": true, "motorSpeed": 2,
               "maxMotorTorque": 3},
              {"type": "pulley", "bodyA": 2, "bodyB": 3}]})";

}  // namespace shapekit::test
