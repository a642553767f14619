#pragma once

#include <shapekit/body.h>
#include <shapekit/export.h>
#include <shapekit/game_object.h>
#include <shapekit/joint.h>
#include <shapekit/orientation.h>
#include <shapekit/particles.h>
#include <shapekit/result.h>
#include <shapekit/terrain.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace shapekit {

/// An instruction set. Every one gives the same results, bit for bit.
enum class Simd : std::uint8_t { best, scalar, sse4, avx2, avx512 };

struct WorldSettings {
    std::optional<Vec2> gravity;  ///< Units a second squared; unset: 10 m/s^2 towards -y.
    double rate = 60;             ///< Steps a second.
    double units_per_meter = 1;   ///< Scales the engine's tolerances and the default gravity.
    bool sleep = true;            ///< Whether piles at rest stop costing time.
    bool persist_events = false;  ///< Whether pairs that stay in touch give an event every step.
    int threads = 1;              ///< At most this many; 0 is one a core. Results do not change.
    Simd simd = Simd::best;       ///< Lowered to what the processor has.

    View view = View::side;
    std::optional<double> map_gravity;  ///< Downwards, in place of `gravity`; unset: 10 m/s^2.
    Terrain terrain;
    GridSettings grid;
    std::uint64_t seed = 0;  ///< Decides where particles start and which way they go.
};

enum class EventType : std::uint8_t { begin, persist, end };

/// What happened between two bodies in one step, however many of their pieces touch. Either
/// may instead be the terrain, or an emitter's particle.
struct Event {
    EventType type = EventType::begin;
    bool sensor = false;  ///< Whether either body is a sensor.
    BodyId a = 0;         ///< The earlier in this order: the terrain, bodies, particles.
    BodyId b = 0;
    Vec2 point;          ///< In the world; for `end`, where they last touched.
    Vec2 normal;         ///< From a to b. With `normal_up`, a unit vector.
    double depth = 0;    ///< How far they overlap.
    double speed = 0;    ///< How fast they were approaching along the normal; 0 for `end`.
    double impulse = 0;  ///< Along the normal, over this step; 0 for `end`.

    std::uint64_t particle_a = 0;  ///< The particle's number, if `a` is an emitter.
    std::uint64_t particle_b = 0;
    double elevation = 0;  ///< Map view: of `point`.
    double normal_up = 0;  ///< Map view: the normal's upward part.

    std::uint32_t shape_a = 0;  ///< The `Piece::shape` at `point`; 0 for the terrain or a particle.
    std::uint32_t shape_b = 0;
};

/// A joint that broke in a step, or lost a body.
struct JointBreak {
    JointId joint = 0;
    Vec2 point;  ///< Its anchor on b.
    Vec2 force;  ///< What it bore in its last step.
    double torque = 0;
};

/// Two bodies that overlap, and by how much.
struct Overlap {
    BodyId a = 0;
    BodyId b = 0;
    double depth = 0;
};

/// Rigid bodies, stepped at a fixed rate. The same calls give the same results, bit for bit,
/// within one release. Worlds share nothing, but one world takes one caller at a time.
/// Passing an id that this world did not give out throws `std::out_of_range`.
class SHAPEKIT_API World {
public:
    /// Fails with `Errc::invalid_argument`, naming the setting that is out of range.
    [[nodiscard]] static Result<World> create(const WorldSettings& settings = {});

    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Fails with `Errc::invalid_argument`, naming the setting that is out of range.
    Result<BodyId> add(const BodySettings& body);

    /// Gives an id for `fire`, `name` and `kind`, by which events name the emitter's particles.
    /// Fails with `Errc::invalid_argument`, naming the setting that is out of range.
    Result<BodyId> add_emitter(const EmitterSettings& emitter);

    /// The emitter's `count` particles leave as the next step begins, unless they are `from` a
    /// body that has been removed.
    void fire(BodyId emitter);

    /// The next step ends the body's contacts. Removing it again does nothing.
    void remove(BodyId body);

    /// Fails with `Errc::invalid_argument`, naming what is out of range or cannot be joined.
    Result<JointId> add_joint(const JointSettings& joint);

    /// Gives the joint this motor, or none. Fails with `Errc::invalid_argument` for a weld or a
    /// value that is out of range. It does nothing to a joint that is broken.
    Result<void> set_motor(JointId joint, std::optional<JointMotor> motor);

    /// Breaks it at once; the next step reports that. Removing it again does nothing.
    void remove_joint(JointId joint);

    std::size_t joint_count() const;                  ///< Broken ones included.
    const JointSettings& joint(JointId joint) const;  ///< As it was added, but for its motor.
    JointState joint_state(JointId joint) const;

    /// The joints that the last step broke or found removed, in order. Valid until the next step.
    std::span<const JointBreak> breaks() const;

    /// Indexes the static bodies now, as part of loading a level. Otherwise the next step does.
    void prepare();

    /// Advances by 1 / rate seconds. Fails with `Errc::diverged`, naming the body and the step,
    /// once a state is no longer finite; every later step fails in the same way. So it does, with
    /// `Errc::invalid_input`, once ten million particles would be passed or a game object asks for
    /// a speed or force that is not finite, an unknown emitter or a filter that its table refuses.
    Result<void> step();

    /// The last step's events, ordered by `a`, then `b`. Valid until the next step.
    std::span<const Event> events() const;

    /// The deepest overlap between solid bodies that were awake in the last step.
    std::optional<Overlap> deepest_overlap() const;

    std::uint64_t step_count() const;
    std::size_t body_count() const;              ///< Removed bodies included.
    const std::string& name(BodyId body) const;  ///< Also of the terrain or an emitter.
    Kind kind(BodyId body) const;                ///< Likewise.
    BodyType type(BodyId body) const;
    BodyState state(BodyId body) const;

    /// Its yaw is the body's angle, except for a player in the side view who has weight.
    Orientation orientation(BodyId body) const;

    /// One side of an event as reports name it: "crate", or "gun#3" for an emitter's particle.
    std::string name(BodyId body, std::uint64_t particle) const;

    std::size_t particle_count() const;       ///< Of those alive.
    std::uint64_t emitted_count() const;      ///< Of all that have left an emitter.
    std::vector<Particle> particles() const;  ///< Ordered by emitter, then number.

    /// Fails with `Errc::invalid_argument` if a fitted grid would have over 2^26 cells.
    Result<Occupancy> occupancy() const;

    /// A digest of every body's and particle's state.
    std::uint64_t state_hash() const;

private:
    friend class Expectations;
    friend BodyState motion_of(const World& world, BodyId body);
    struct Impl;
    explicit World(std::unique_ptr<Impl> impl);
    std::vector<BodyId> stepped_bodies() const;  ///< Those that were awake in the last step.
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
