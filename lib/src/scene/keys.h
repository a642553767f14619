#pragma once

#include "text/document_reader.h"

// Every key of a scene. A test holds the JSON Schema and the manual to these lists.

namespace shapekit::scene_keys {

inline constexpr auto top =
    words("version", "view", "gravity", "rate", "units_per_meter", "steps", "duration", "sleep",
          "seed", "terrain", "grid", "levels", "points", "shapes", "filters", "bodies", "joints",
          "emitters", "expect");

/// Top keys that start so are the user's own, to hold anchors or to name a schema.
inline constexpr auto free_prefixes = words("x-", "$schema");

inline constexpr auto terrain =
    words("points", "heights", "image", "max_height", "origin", "cell", "friction");
inline constexpr auto grid = words("origin", "size", "cell");
inline constexpr auto shape =
    words("file", "text", "parts", "capsule", "body", "scale", "y_axis", "max_vertices", "merge",
          "tolerance", "thickness", "layer", "class", "property", "values", "level", "solid",
          "grid", "origin");
inline constexpr auto part =
    words("text", "density", "friction", "restitution", "sensor", "one_way", "surface_velocity");
inline constexpr auto level = words("file", "scale", "tolerance", "thickness", "layer", "class",
                                    "property", "values", "level", "solid", "grid", "origin");
inline constexpr auto capsule = words("radius", "height");
inline constexpr auto table = words("sub_groups", "file", "disabled");
inline constexpr auto filter = words("table", "group_id", "sub_group");
inline constexpr auto repeat = words("count", "offset");
inline constexpr auto turn = words("yaw", "pitch");
inline constexpr auto launch = words("angle", "speed");
inline constexpr auto path = words("points", "speed", "wait", "loop");

inline constexpr auto body =
    words("name", "shape", "position", "type", "angle", "velocity", "angular_velocity", "density",
          "mass", "friction", "restitution", "damping", "angular_damping", "gravity_scale",
          "fixed_rotation", "sensor", "repeat", "belongs_to", "collides_with", "filter", "kind",
          "elevation", "height", "pitch", "pitch_limit", "step_height", "max_slope", "path",
          "one_way", "surface_velocity", "center_of_mass", "inertia", "actions");

/// The four that say when come first.
inline constexpr auto action =
    words("at", "until", "on_hit", "if", "turn", "velocity", "angular_velocity", "impulse", "force",
          "acceleration", "torque", "walk", "jump", "collides_with", "fire", "remove", "motor",
          "speed", "break");

inline constexpr auto joint =
    words("name", "type", "a", "b", "anchor", "anchor_a", "anchor_b", "axis", "length", "limits",
          "motor", "spring", "break_force", "break_torque", "collide");
inline constexpr auto motor = words("speed", "max_torque", "max_force");
inline constexpr auto spring = words("hertz", "damping_ratio", "target");

/// In the order of `JointType`.
inline constexpr auto joint_types = words("revolute", "distance", "prismatic", "wheel", "weld");

inline constexpr auto emitter =
    words("name", "from", "region", "position", "elevation", "angle", "pitch", "spread", "speed",
          "count", "per_second", "radius", "mass", "lifetime", "reaction", "restitution",
          "gravity_scale", "belongs_to", "collides_with", "filter");

/// The tests come first, in the order of `Expectation::Test`.
inline constexpr auto expectation = words("touch", "never_touch", "at_rest", "inside", "max_depth",
                                          "ends_inside", "never_break", "break", "by", "region");

}  // namespace shapekit::scene_keys
