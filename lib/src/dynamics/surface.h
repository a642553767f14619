#pragma once

#include <shapekit/material.h>

#include <cstddef>

namespace shapekit {

/// What one shape of a body is like to touch. Vectors are in the body's frame.
struct Surface {
    double friction = 0;
    double restitution = 0;
    bool sensor = false;
    Vec2 one_way;  ///< Zero if it is solid from all sides.
    Vec2 velocity;

    bool is_one_way() const { return one_way != Vec2{}; }

    friend bool operator==(const Surface&, const Surface&) = default;
};

/// For a `RigidBody` or a `BodySettings`, and a `Piece::shape` of it.
Surface surface_of(const auto& body, std::size_t shape) {
    const Material own = body.shape_materials.empty() ? Material{} : body.shape_materials[shape];
    return {own.friction.value_or(body.friction), own.restitution.value_or(body.restitution),
            own.sensor.value_or(body.sensor), own.one_way.value_or(body.one_way),
            own.surface_velocity.value_or(body.surface_velocity)};
}

}  // namespace shapekit
