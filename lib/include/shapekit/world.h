#pragma once

#include <shapekit/compound.h>
#include <shapekit/export.h>
#include <shapekit/result.h>
#include <shapekit/shape.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace shapekit {

/// An instruction set. Every one gives the same results, bit for bit.
enum class Simd : std::uint8_t { best, scalar, sse4, avx2 };

struct WorldSettings {
    std::optional<Vec2> gravity;  ///< Units a second squared; unset: 10 m/s^2 towards -y.
    double rate = 60;             ///< Steps a second.
    double units_per_meter = 1;   ///< Scales the engine's tolerances and the default gravity.
    bool sleep = true;            ///< Whether piles at rest stop costing time.
    bool persist_events = false;  ///< Whether pairs that stay in touch give an event every step.
    int threads = 1;              ///< At most this many; 0 is one a core. Results do not change.
    Simd simd = Simd::best;       ///< Lowered to what the processor has.
};

/// Bodies are numbered from 0 in the order of adding, and a number is never used again.
using BodyId = std::uint32_t;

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
};

struct BodyState {
    Pose pose;      ///< Of the shape's origin. The angle counts whole turns.
    Vec2 velocity;  ///< Of the centre of mass.
    double angular_velocity = 0;
    bool asleep = false;
    bool removed = false;  ///< The rest is then its last state.
};

enum class EventType : std::uint8_t { begin, persist, end };

/// What happened between two bodies in one step, however many of their pieces touch.
struct Event {
    EventType type = EventType::begin;
    bool sensor = false;  ///< Whether either body is a sensor.
    BodyId a = 0;         ///< Below `b`.
    BodyId b = 0;
    Vec2 point;          ///< In the world; for `end`, where they last touched.
    Vec2 normal;         ///< A unit vector from a to b.
    double depth = 0;    ///< How far they overlap.
    double speed = 0;    ///< How fast they were approaching along the normal; 0 for `end`.
    double impulse = 0;  ///< Along the normal, over this step; 0 for `end`.
};

/// Two bodies that overlap, and by how much.
struct Overlap {
    BodyId a = 0;
    BodyId b = 0;
    double depth = 0;
};

/// Rigid bodies, stepped at a fixed rate. The same calls give the same results, bit for bit,
/// within one release. Worlds share nothing, but one world takes one caller at a time.
/// Passing a `BodyId` that `add` did not return throws `std::out_of_range`.
class SHAPEKIT_API World {
public:
    /// Fails with `Errc::invalid_argument`, naming the setting that is out of range.
    [[nodiscard]] static Result<World> create(const WorldSettings& settings = {});

    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Fails with `Errc::invalid_argument`, naming the setting that is out of range.
    Result<BodyId> add(const BodySettings& body);

    /// The next step ends the body's contacts. Removing it again does nothing.
    void remove(BodyId body);

    /// Advances by 1 / rate seconds. Fails with `Errc::diverged`, naming the body and the step,
    /// once a state is no longer finite; every later step fails in the same way.
    Result<void> step();

    /// The last step's events, ordered by `a`, then `b`. Valid until the next step.
    std::span<const Event> events() const;

    /// The deepest overlap between solid bodies that were awake in the last step.
    std::optional<Overlap> deepest_overlap() const;

    std::uint64_t step_count() const;
    std::size_t body_count() const;  ///< Removed bodies included.
    const std::string& name(BodyId body) const;
    BodyType type(BodyId body) const;
    BodyState state(BodyId body) const;

    /// A digest of every body's state.
    std::uint64_t state_hash() const;

private:
    struct Impl;
    explicit World(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
