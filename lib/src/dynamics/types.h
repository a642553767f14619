#pragma once

#include <shapekit/compound.h>
#include <shapekit/joint.h>
#include <shapekit/material.h>
#include <shapekit/shape.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "base/isa.h"

// What goes into the engine and comes out of it. The caller checks every value.

namespace shapekit {

struct EngineSettings {
    Vec2 gravity;
    double rate = 60;  ///< Steps a second.
    double units_per_meter = 1;
    bool sleep = true;
    bool persist_events = false;
    int threads = 1;
    Isa isa = Isa::scalar;
    bool paced = true;  ///< Whether to step on one thread while that proves quicker.
};

/// Bodies are numbered from 0 in the order of adding.
using BodyIndex = std::uint32_t;

/// Bodies of different realms have no effect on each other, so that one engine can step several
/// runs. Those of the common realm meet all the rest.
using Realm = std::uint8_t;
inline constexpr Realm common_realm = 0;

struct RigidBody {
    Compound shape;  ///< With at least one piece.
    BodyType type = BodyType::dynamic;
    Pose pose;
    Vec2 velocity;
    double angular_velocity = 0;
    double density = 1;
    std::optional<double> mass;
    double friction = 0.6;
    double restitution = 0;
    double damping = 0;
    double angular_damping = 0;
    double gravity_scale = 1;
    bool fixed_rotation = false;
    bool sensor = false;
    Vec2 one_way;  ///< These are as in `BodySettings`.
    Vec2 surface_velocity;
    std::span<const Material> shape_materials;
    std::optional<Vec2> center_of_mass;
    std::optional<double> inertia;
};

struct RigidState {
    Pose pose;    ///< Of the shape's origin.
    Vec2 center;  ///< Of mass; a static body's origin.
    Vec2 velocity;
    double angular_velocity = 0;
    bool asleep = false;
    bool removed = false;
};

/// Joints are numbered likewise.
using JointIndex = std::uint32_t;

struct BrokenJoint {
    JointIndex joint;
    JointState last;  ///< Just before it broke.
};

/// How two bodies treat each other. A pair with a sensor, or with no dynamic body, is never solid.
enum class PairMode : std::uint8_t {
    ignore,
    sensor,  ///< Overlap gives events, and nothing is pushed.
    solid,
};

/// Called with a < b, on the thread that steps.
using PairRule = std::function<PairMode(BodyIndex a, BodyIndex b)>;

enum class ContactPhase : std::uint8_t { begin, persist, end };

/// What two bodies did to each other in one step, over all their pieces. The contacts of their
/// sensor shapes are counted apart from the rest.
struct ContactEvent {
    ContactPhase phase = ContactPhase::begin;
    bool solid = true;  ///< False for a sensor pair.
    BodyIndex a = 0;    ///< Below `b`.
    BodyIndex b = 0;
    Vec2 point;
    Vec2 normal;  ///< From a to b.
    double depth = 0;
    double speed = 0;
    double impulse = 0;
    bool sensor = false;        ///< Whether either shape is one.
    std::uint32_t shape_a = 0;  ///< The `Piece::shape` of each at `point`.
    std::uint32_t shape_b = 0;
};

}  // namespace shapekit
