#pragma once

#include <shapekit/finding.h>
#include <shapekit/game_object.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

namespace shapekit {

/// One item of a body's `actions`: when, and what to do then.
struct Action {
    std::uint64_t first_step = 1;
    std::uint64_t last_step = std::numeric_limits<std::uint64_t>::max();
    std::optional<std::string> on_hit;  ///< If set, only at a hit by a name that it matches.
    std::optional<bool> if_standing;    ///< If set, only while the body's `standing` is this.

    /// Of a `jump` that is to be warned of if it happens in mid-air.
    std::optional<Location> plain_jump;

    struct Turn {
        double pitch = 0;
        double yaw = 0;
    };

    std::optional<Turn> turn;
    std::optional<Vec2> velocity;
    std::optional<double> angular_velocity;
    std::optional<Vec2> impulse;
    std::optional<Vec2> force;
    std::optional<Vec2> acceleration;
    std::optional<double> torque;
    std::optional<double> walk;
    std::optional<double> jump;
    std::optional<GroupMask> collides_with;
    std::optional<BodyId> fire;
    bool remove = false;

    struct Drive {
        JointId joint = 0;
        JointMotor motor;
    };

    std::optional<Drive> drive;
    std::optional<JointId> breaks;
};

/// What the actions of one run have warned of.
struct ActionWarnings {
    Findings findings;
    std::unordered_set<const Action*> sources;
};

/// A body's actions, sorted for stepping. The copies of a repeated body share one.
class Script {
public:
    explicit Script(std::vector<Action> actions);

    /// A game object that carries the script out for the body called `name`, in a world whose
    /// joint `first_joint` is the scene's first.
    static std::shared_ptr<GameObject> make_object(std::shared_ptr<const Script> script,
                                                   std::string name,
                                                   std::shared_ptr<ActionWarnings> warnings,
                                                   JointId first_joint = 0);

    /// For a static body in a world without the scene's joints and emitters: the actions that
    /// remove it or change its groups, and only the timed ones unless `with_hits`. Null if there
    /// are none.
    std::shared_ptr<const Script> own_part(bool with_hits) const;

private:
    class Object;

    std::vector<Action> timed_;  ///< By first step, then as written.
    std::vector<Action> on_hit_;
    bool needs_footing_ = false;
};

}  // namespace shapekit
