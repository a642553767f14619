#pragma once

#include <shapekit/material.h>
#include <shapekit/vec2.h>

#include <compare>
#include <cstdint>
#include <optional>

// What a game engine says of a level besides its shapes, in the file's own units and axes.

namespace shapekit {

/// As in `BodySettings`. Angles are positive from the file's +x towards its +y.
struct Motion {
    Vec2 velocity;  ///< In the world.
    double angular_velocity = 0;
    std::optional<double> mass;          ///< Unset: from the densities of its shapes.
    std::optional<Vec2> center_of_mass;  ///< In the body's frame.
    std::optional<double> inertia;       ///< About the centre of mass.
    double damping = 0;
    double angular_damping = 0;
    double gravity_scale = 1;
    bool fixed_rotation = false;

    friend bool operator==(const Motion&, const Motion&) = default;
};

/// What something collides with, in its engine's own terms. `EngineRules::collide` gives it its
/// meaning. A row of Unity's matrix is a mask, and `Importer::group_bit` numbers named groups.
struct Layers {
    std::uint64_t belongs_to = 1;
    std::uint64_t collides_with = 1;
    /// As in Box2D, and before any rule: those that share an index always collide if it is above 0,
    /// and never if it is below.
    std::int32_t group = 0;
    std::uint64_t extra = 0;  ///< Whatever else an engine's own rule needs to know.

    friend auto operator<=>(const Layers&, const Layers&) = default;
};

/// Collides with nothing, whatever the rule. An asset keeps such a shape, and says nothing of it.
inline constexpr Layers no_layers{0, 0};

/// Whether two things collide. It must give the same for (b, a).
using LayerRule = bool (*)(const Layers& a, const Layers& b);

/// As in Box2D, Unity and Defold.
constexpr bool each_sees_the_other(const Layers& a, const Layers& b) {
    return (a.collides_with & b.belongs_to) != 0 && (b.collides_with & a.belongs_to) != 0;
}

/// As in Godot.
constexpr bool either_sees_the_other(const Layers& a, const Layers& b) {
    return (a.collides_with & b.belongs_to) != 0 || (b.collides_with & a.belongs_to) != 0;
}

/// What an engine makes of the frictions of a pair.
enum class FrictionMixing : std::uint8_t { geometric_mean, minimum };

/// What holds for a whole level.
struct EngineRules {
    std::optional<Vec2> gravity;  ///< Unset: 10 m/s^2, down the screen.
    double units_per_meter = 1;
    std::optional<double> rate;  ///< Steps a second.
    bool sleep = true;

    Material material;  ///< In a level, for what neither a shape nor its body says.
    FrictionMixing friction_mixing = FrictionMixing::geometric_mean;
    Motion motion;  ///< That of a new body there. An asset warns only of what differs from it.
    Layers layers;  ///< Likewise; it is also that of a body that says none.
    LayerRule collide = each_sees_the_other;
};

}  // namespace shapekit
