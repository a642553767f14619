#pragma once

#include <vector>

#include "dynamics/engine.h"
#include "world/body_table.h"
#include "world/environment.h"
#include "world/joint_table.h"

namespace shapekit {

/// The third dimension of a body, which the engine lacks. All 0 in the side view.
struct VerticalState {
    double elevation = 0;  ///< Of its underside.
    double height = 0;
    double climb = 0;       ///< Upward velocity.
    bool standing = false;  ///< Whether the ground or a body holds it up.

    double top() const { return elevation + height; }
};

/// v + w x r, for the point that is `arm` from the body's centre of mass.
inline Vec2 velocity_at(const RigidState& body, Vec2 arm) {
    return body.velocity + body.angular_velocity * perpendicular(arm);
}

/// What game objects, the map view and particles act on: the environment, and three stores of the
/// bodies that it keeps in step, so that one `BodyIndex` serves for all.
class Space {
public:
    /// The settings have been checked, and `terrain` is their `terrain_solid`.
    Space(const WorldSettings& settings, const Compound& terrain);

    BodyIndex add(const BodySettings& body);
    void remove(BodyIndex body);
    void set_filter(BodyIndex body, const Filter& filter);

    /// These three are for staging a world, as staging.h tells.
    void set_realm(BodyIndex body, Realm realm);
    void reserve(const Compound& shape);
    void retune(const WorldSettings& settings);

    /// As `World::set_pose`, which has checked all.
    void place(BodyIndex body, const Pose& pose, std::optional<double> elevation);

    /// What `reshape` would need to leave the body as it is, but for its pose.
    BodySettings settings_of(BodyIndex body) const;
    void reshape(BodyIndex body, const BodySettings& settings);

    /// Call as a step ends: lets go of what the engine's retired bodies had.
    void retire_removed();

    /// The bodies that have left the common realm, in rising order.
    std::span<const BodyIndex> in_realms() const { return in_realms_; }

    std::size_t removed_count() const { return removed_count_; }

    /// Map view: call for a body that is changed between steps, since it may be dormant.
    void disturb(BodyIndex body) {
        if (env.map_view && engine.type(body) != BodyType::fixed) disturbed.push_back(body);
    }

    /// Grows whenever a fixed body is added, changed or removed.
    std::uint64_t fixed_changes() const { return fixed_changes_; }

    BodyState state(BodyIndex body) const;
    Vec2 centroid(BodyIndex body) const;
    VerticalState vertical_of(BodyIndex body) const {
        return env.map_view ? vertical[body] : VerticalState{};
    }
    Orientation orientation(BodyIndex body) const {
        return bodies.orientation(body, engine.state(body).pose.angle);
    }

    Environment env;
    Engine engine;
    BodyTable bodies;
    JointTable joints{engine, bodies};
    MovingRows<VerticalState> vertical;  ///< Empty in the side view.
    std::vector<BodyIndex> disturbed;    ///< Since the last step began.

private:
    void follow_ground(BodyIndex body, Ground::HeightRange before);
    Ground::HeightRange ground_under(BodyIndex body) const;
    VerticalState starting_vertical(BodyIndex index, const BodySettings& body) const;

    std::uint64_t fixed_changes_ = 0;
    std::size_t removed_count_ = 0;
    std::vector<BodyIndex> in_realms_;
};

struct SpaceLink {
    Space& space_;
};

}  // namespace shapekit
