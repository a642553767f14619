#pragma once

#include <shapekit/compound.h>
#include <shapekit/filter.h>
#include <shapekit/material.h>
#include <shapekit/shape.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace shapekit {

class GameObject;

/// Bodies are numbered from 0 in the order of adding, and a number is never used again. The
/// terrain and the emitters have numbers of this type too, far above those of bodies.
using BodyId = std::uint32_t;

inline constexpr BodyId terrain_id = 0xffff'ffff;

/// Emitters are numbered from here in the order of adding.
inline constexpr BodyId first_emitter_id = 0x8000'0000;

constexpr bool is_emitter(BodyId id) { return id >= first_emitter_id && id != terrain_id; }

/// What something is to the game. In alphabetical order, as reports name a pair.
enum class Kind : std::uint8_t { particle, player, prop, terrain };

/// What a body does at the last point of its path: stop, retrace it, or go on to the first.
enum class PathLoop : std::uint8_t { none, bounce, repeat };

/// A way that a kinematic body follows at a steady speed. It is put at the first point as it is
/// added, and leaves at once.
struct BodyPath {
    std::vector<Vec2> points;  ///< Offsets from its position, along the world's axes; two or more.
    double speed = 1;
    double wait = 0;  ///< Seconds, at each point that it arrives at.
    PathLoop loop = PathLoop::none;
};

/// What `World::add` makes a body from. Lengths are in the world's units, times in seconds.
struct BodySettings {
    std::string name;  ///< For messages and reports.
    Compound shape;
    BodyType type = BodyType::dynamic;
    Pose pose;                    ///< Of the shape's origin.
    Vec2 velocity;                ///< Of the centre of mass.
    double angular_velocity = 0;  ///< Radians a second.
    double density = 1;           ///< Mass a square unit; overlapping pieces count once.
    std::optional<double> mass;   ///< Used in place of `density`.
    double friction = 0.6;        ///< A pair uses the geometric mean.
    double restitution = 0;       ///< From 0 to 1; a pair uses the larger.
    double damping = 0;           ///< Speed decays as exp(-damping * seconds).
    double angular_damping = 0;
    double gravity_scale = 1;
    bool fixed_rotation = false;
    bool sensor = false;  ///< Gives events, but neither pushes nor is pushed.

    Filter filter;
    std::optional<Kind> kind;            ///< Unset: terrain if the type is `fixed`, else prop.
    std::optional<double> elevation;     ///< Map view: of its underside. Unset: on the ground.
    double height = 1;                   ///< Map view: from its underside to its top.
    double pitch = 0;                    ///< How far above level it faces, in radians.
    double pitch_limit = 1.5;            ///< Players: from 0 to pi / 2.
    std::shared_ptr<GameObject> object;  ///< Moves this body alone and hears of its hits.

    Vec2 one_way;           ///< As in `Material`; zero: solid from all sides.
    Vec2 surface_velocity;  ///< As in `Material`.
    /// Over the body's own values: none, or one for each `Piece::shape`.
    std::vector<Material> shape_materials;
    std::optional<Vec2> center_of_mass;  ///< In the shape's coordinates. Unset: from its density.
    std::optional<double> inertia;       ///< About the centre of mass. Unset: likewise.

    double step_height = 0;           ///< Walking climbs a lip that is lower than this.
    std::optional<double> max_slope;  ///< The steepest that it walks up, in radians.
    std::optional<BodyPath> path;     ///< Kinematic bodies only; it decides their velocity.
};

/// Where a body is and how it moves, between steps.
struct BodyState {
    Pose pose;      ///< Of the shape's origin. The angle counts whole turns.
    Vec2 velocity;  ///< Of the centre of mass.
    double angular_velocity = 0;
    bool asleep = false;
    bool removed = false;  ///< The rest is then its last state.

    bool standing = false;  ///< Whether the ground or a body holds it up.
    double elevation = 0;   ///< Map view: of its underside.
    double climb = 0;       ///< Map view: its upward speed.
};

}  // namespace shapekit
