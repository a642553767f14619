#pragma once

#include <shapekit/game_object.h>

#include <optional>

#include "world/footing.h"
#include "world/surroundings.h"
#include "world/walk_limiter.h"

namespace shapekit {

/// One step of a walker that has weight, in the side view.
///
/// The walker is a dynamic body, but is steered as a character controller is: `begin` casts its
/// shape ahead and lifts it over what it can climb, the engine moves it without friction, and
/// `finish` casts it down and puts it back on the ground. So its level speed is exact on any floor.
class Stride {
public:
    /// `velocity` is level, and relative to the ground.
    Stride(Space& space, BodyIndex body, const Gait& gait, const Stance& stance, Vec2 velocity);

    /// Sets the velocity in `mass`. In the air there is no footing, and the walker keeps to
    /// `last_ground`, the velocity of what it last stood on.
    void begin(const std::optional<Footing>& footing, Vec2 last_ground, MassObject& mass,
               WalkLimiter& limiter);

    /// Call after the engine's step. Gives the ground that it has kept to, if any.
    std::optional<Footing> finish();

private:
    using Hit = Surroundings::Hit;

    enum class Plan : std::uint8_t {
        fly,     ///< The engine alone decides its height.
        brake,   ///< Likewise, but a slope that is too steep must not lift it.
        follow,  ///< Along the ground.
        climb,   ///< Likewise, having been lifted over what is in its way.
        halt,    ///< Up to what it must not climb, and no further.
    };

    /// A way over what is ahead.
    struct Vault {
        double lift = 0;  ///< Above the plane of its footing.
        Hit top;          ///< What needs that much.
    };

    Plan look_ahead(const Surroundings& near);
    std::optional<Vault> find_vault(const Surroundings& near, double run) const;
    bool is_ramp(const Hit& hit) const;
    bool can_climb(const Surroundings& near, const Hit& hit) const;
    bool must_halt_at(const Hit& hit) const;
    bool is_ledge(const Surroundings& near, const Hit& below) const;
    bool treads() const;
    void keep_to_ground(MassObject& mass, WalkLimiter& limiter);
    void fly(MassObject& mass, WalkLimiter& limiter);
    bool slide_along_wall(MassObject& mass);
    void brake_for_slope(Vec2 before, MassObject& mass);
    void roll(double speed, MassObject& mass) const;
    GripRule grip_rule() const;
    void pass_seam();
    std::optional<Hit> find_ground(const Surroundings& near) const;
    Vec2 along(const Footing& footing, double speed) const;
    void move_by(Vec2 shift);
    void set_velocity(Vec2 velocity);

    Space& space_;
    BodyIndex body_;
    Gait gait_;
    Stance stance_;
    Vec2 velocity_;

    Plan plan_ = Plan::fly;
    Footing footing_;  ///< As it began.
    Vec2 frame_;       ///< The velocity of that ground.
    Vec2 way_;         ///< The level direction in which it moves over that ground, belt included...
    double speed_ = 0;       ///< ...and how fast.
    Vec2 planned_;           ///< The velocity that it began with...
    Vec2 goal_;              ///< ...and where that would take its centre of mass.
    bool is_clear_ = false;  ///< Whether the cast met nothing on that way.
    std::optional<GripRule::Tread> tread_;
};

/// The floor that a body rests on, found without the engine's contacts.
std::optional<Footing> probe_footing(const Space& space, BodyIndex body, const Stance& stance);

}  // namespace shapekit
