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

/// Which bodies a query sees: by default all, with the side view's terrain.
struct QueryFilter {
    std::optional<Filter> as;       ///< Only those that `can_collide` with this.
    GroupMask groups = all_groups;  ///< Only those that belong to one of these, unless it is all.
    bool sensors = true;            ///< Whether shapes that are sensors count.
    std::optional<BodyId> except;   ///< Not this one, such as the body that asks.
};

/// Where a ray or a sliding shape first meets a body.
struct BodyHit {
    BodyId body = 0;        ///< It may be `terrain_id`. Of several at once, the first to be added.
    std::size_t shape = 0;  ///< The body's `Piece::shape`.
    double fraction = 0;    ///< Of the translation, from 0 to 1; 0 if they touch from the start.
    Vec2 point;
    Vec2 normal;  ///< Out of the body; from inside it, the shortest way out.
};

class Snapshot;

/// Rigid bodies, stepped at a fixed rate. The same calls give the same results, bit for bit, within
/// one release. Worlds do not affect each other, but one world takes one caller at a time, even for
/// a query. A game object may make any call but `step`, `snapshot` and `restore`. An id that `add`
/// did not give throws `std::out_of_range`, unless a call speaks of the terrain or of emitters.
class SHAPEKIT_API World {
public:
    /// Fails with `Errc::invalid_argument`, naming the setting that is out of range.
    [[nodiscard]] static Result<World> create(const WorldSettings& settings = {});

    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Fails with `Errc::invalid_argument`, naming the setting that is out of range, or if 2
    /// million bodies are alive.
    Result<BodyId> add(const BodySettings& body);

    /// Gives an id for `fire`, `name` and `kind`, by which events name the emitter's particles.
    /// Fails with `Errc::invalid_argument`, naming the setting that is out of range.
    Result<BodyId> add_emitter(const EmitterSettings& emitter);

    /// The emitter's `count` particles leave as the next step begins, unless they are `from` a
    /// body that has been removed.
    void fire(BodyId emitter);

    /// The next step ends the body's contacts, after which it keeps only its name, kind, type and
    /// last state. Removing it again does nothing. The world then lets go of its game object,
    /// unless it is the only owner: that one lasts as long as the world.
    void remove(BodyId body);

    // These wake the body, and its game object sees the change. They do nothing to a removed body,
    // and fail with `Errc::invalid_argument`, having changed nothing, for a value that is out of
    // range, or to `set_` the terrain. Points are in the world; unset, they are the centre of mass.

    /// Changes a dynamic body's velocities at once. Any other, the terrain or an emitter stays.
    Result<void> apply_impulse(BodyId body, Vec2 impulse, std::optional<Vec2> point = {});

    /// These act on a dynamic body throughout the next step, and in no later one. Calls add up.
    Result<void> apply_force(BodyId body, Vec2 force, std::optional<Vec2> point = {});
    Result<void> apply_torque(BodyId body, double torque);

    /// Without an `angular_velocity` that stays. Fails for a fixed body, and one that has a path.
    Result<void> set_velocity(BodyId body, Vec2 velocity,
                              std::optional<double> angular_velocity = {});

    /// Puts it there with the velocities that it has, meeting nothing on the way. In the map view
    /// it stays as far above the ground, unless it is given an `elevation`. Fails for a body that
    /// has a path, and for a fixed one with joints. Bodies that are joined to it stay behind.
    Result<void> set_pose(BodyId body, const Pose& pose, std::optional<double> elevation = {});

    /// Contacts that the new filter forbids end in the next step.
    Result<void> set_filter(BodyId body, const Filter& filter);

    /// Its inertia changes in proportion, and its velocities stay. Fails unless it is dynamic.
    Result<void> set_mass(BodyId body, double mass);

    /// It keeps its pose, motion, mass and own surface. Its inertia is that of the new shape, and
    /// so is its centre of mass unless it has joints or a path. The materials are as in
    /// `BodySettings`.
    Result<void> set_shape(BodyId body, const Compound& shape,
                           const std::vector<Material>& shape_materials = {});

    // Queries see each body where it is now, even one that has just been added or moved, and give
    // what those of shapekit/query.h would for each in turn. Touching counts, one-way shapes are
    // solid, and particles are not seen. In the map view they see footprints at any elevation. They
    // throw `std::out_of_range` for a number that is not finite or is beyond 1e18, and for a filter
    // that its table refuses.

    /// The first body on the line from `origin` to `origin + translation`.
    [[nodiscard]] std::optional<BodyHit> cast_ray(Vec2 origin, Vec2 translation,
                                                  const QueryFilter& filter = {}) const;

    /// The first body that `shape` meets as it slides from `pose` without turning.
    [[nodiscard]] std::optional<BodyHit> cast_shape(const Compound& shape, const Pose& pose,
                                                    Vec2 translation,
                                                    const QueryFilter& filter = {}) const;

    /// The bodies that touch a point, a shape or a box: the terrain first, and then by id.
    [[nodiscard]] std::vector<BodyId> bodies_at(Vec2 point, const QueryFilter& filter = {}) const;
    [[nodiscard]] std::vector<BodyId> bodies_in(const Compound& shape, const Pose& pose,
                                                const QueryFilter& filter = {}) const;
    [[nodiscard]] std::vector<BodyId> bodies_in(const Bounds& box,
                                                const QueryFilter& filter = {}) const;

    /// The whole world as it is now. Fixed bodies are shared with earlier snapshots, so after the
    /// first it takes time and memory only for what moves, has a game object or has changed. Call
    /// `prepare` before the first. Throws `std::logic_error` during a step.
    [[nodiscard]] Snapshot snapshot() const;

    /// Becomes the world that the snapshot was taken of, with its settings but for `threads`: the
    /// same calls then give the same results, a scene's actions included. Later ids are given out
    /// again, and references into the world lapse. After the first time it costs what `snapshot`
    /// does.
    ///
    /// The snapshot may be of another world. This world's game objects then take the places of that
    /// one's, id for id. Fails with `Errc::invalid_argument`, having changed nothing, if one is
    /// lacking or now belongs to another world, if the snapshot is empty, or during a step.
    Result<void> restore(const Snapshot& snapshot);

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
    std::size_t alive_count() const;             ///< The same without them.
    const std::string& name(BodyId body) const;  ///< Also of the terrain or an emitter.
    Kind kind(BodyId body) const;                ///< Likewise.
    BodyType type(BodyId body) const;
    BodyState state(BodyId body) const;

    /// Valid until the world next changes. These five take the terrain that a query gives too.
    const Compound& shape(BodyId body) const;
    const Filter& filter(BodyId body) const;

    double mass(BodyId body) const;          ///< 0 unless it is dynamic, and once it is removed.
    double inertia(BodyId body) const;       ///< About its centre of mass; 0 too if it cannot turn.
    Vec2 center_of_mass(BodyId body) const;  ///< In the world; a fixed body's centroid.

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
    friend class Snapshot;
    friend class WorldStaging;
    friend BodyState motion_of(const World& world, BodyId body);
    struct Impl;
    explicit World(std::unique_ptr<Impl> impl);
    std::vector<BodyId> stepped_bodies() const;  ///< Those that were awake in the last step.
    std::unique_ptr<Impl> impl_;
};

/// A world at one moment, in memory only. It never changes, so copies share their storage and any
/// thread may restore it. It does not need the world to live on, and keeps its game objects alive.
class SHAPEKIT_API Snapshot {
public:
    /// An empty one, which cannot be restored.
    Snapshot() = default;

    std::uint64_t step_count() const;

private:
    friend class World;
    std::shared_ptr<const World::Impl> saved_;
};

}  // namespace shapekit
