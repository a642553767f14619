#pragma once

#include <shapekit/world.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "dynamics/engine.h"
#include "geometry/space.h"
#include "world/ground.h"
#include "world/party.h"

namespace shapekit {

/// What the world keeps of a body, beside what the engine does.
struct BodyTraits {
    std::string name;
    Compound shape;
    double friction = 0;
    double restitution = 0;
    double gravity_scale = 1;
    std::uint32_t filter = 0;  ///< Its place in the stage's list; 0 is the default filter.
    Kind kind = Kind::prop;
    bool sensor = false;
};

/// Where a body is above the map. All 0 in the side view.
struct Level {
    double elevation = 0;
    double height = 0;
    double climb = 0;
    bool standing = false;

    double top() const { return elevation + height; }
};

/// Of the body's point that is `arm` from its centre of mass.
inline Vec2 velocity_at(const RigidState& body, Vec2 arm) {
    return body.velocity + body.angular_velocity * perpendicular(arm);
}

/// The bodies and the ground: what game objects, the map view and particles all act on.
///
/// It goes by the engine's indices. Side-view terrain is the engine's first body, so a `BodyId` is
/// then one less than the index, which for the terrain wraps round to `terrain_id`.
class Stage {
public:
    /// The settings have been checked, and `line` holds the pieces of side-view terrain.
    Stage(const WorldSettings& settings, const Compound& line);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    BodyIndex add(const BodySettings& body);
    void remove(BodyIndex body);
    void set_filter(BodyIndex body, const Filter& filter);

    BodyIndex size() const { return static_cast<BodyIndex>(traits_.size()); }
    BodyId id_of(BodyIndex body) const { return body - first_; }
    BodyIndex index_of(BodyId id) const { return id + first_; }
    std::size_t id_count() const { return traits_.size() - first_; }

    /// The dynamic and kinematic bodies, removed ones included.
    const std::vector<BodyIndex>& movers() const { return movers_; }

    /// Grows whenever a fixed body is added or removed.
    std::uint64_t fixed_changes() const { return fixed_changes_; }

    const BodyTraits& traits(BodyIndex body) const { return traits_[body]; }
    const Filter& filter(BodyIndex body) const { return filters_[traits_[body].filter]; }
    Party party(BodyIndex body) const { return Party::of(id_of(body)); }
    Level level(BodyIndex body) const { return map_view ? levels[body] : Level{}; }
    BodyState state(BodyIndex body) const;
    Vec2 centroid(BodyIndex body) const;

    /// How far the two bodies' heights overlap; negative for a gap.
    double height_overlap(BodyIndex a, BodyIndex b) const;

    /// Whether one is above the other, so that it can stand on it but not push it aside.
    bool stacked(BodyIndex a, BodyIndex b) const;

    /// Whether the body's angle is its yaw. It is not for a player seen from the side under
    /// gravity, who faces left or right however its shape tumbles.
    bool faces_its_angle(BodyIndex body) const;

    Orientation orientation(BodyIndex body) const;
    double pitch(BodyIndex body) const {
        return turned_.contains(body) ? orientation(body).pitch() : 0;
    }

    /// Holds at the body's present angle, and turns with the body if that faces its angle.
    void set_orientation(BodyIndex body, const Orientation& orientation);

    const bool map_view;
    const double step_seconds;
    const double meter;  ///< One metre, in the world's units.
    const Raised gravity;
    const Ground ground;  ///< Map view.
    Engine engine;
    std::vector<Level> levels;  ///< Map view: one for each body.

private:
    struct Turned {
        Orientation orientation;
        double angle;  ///< The body's, when it had that orientation.
    };

    void start_judging_pairs();
    Level first_level(BodyIndex index, const BodySettings& body) const;
    PairMode mode_of(BodyIndex a, BodyIndex b) const;

    BodyIndex first_ = 0;
    std::vector<BodyTraits> traits_;
    std::vector<Filter> filters_{Filter{}};
    std::vector<BodyIndex> movers_;
    std::uint64_t fixed_changes_ = 0;
    std::unordered_map<BodyIndex, Turned> turned_;  ///< Bodies that are more than their angle.
    bool judges_pairs_ = false;
};

}  // namespace shapekit
