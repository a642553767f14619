#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "dynamics/types.h"
#include "scene/start.h"

namespace shapekit {

/// Variations of a small scene as the realms of one world. By itself each would leave most lanes of
/// the engine empty, and pay for a whole step.
///
/// A static body that is the same in all, and has no actions, is there once. Bodies keep their
/// order, which is all that a result takes from their ids.
class Ensemble {
public:
    struct Member {
        std::shared_ptr<const SceneData> scene;  ///< Its groups have their ids in the world.
        Realm realm = common_realm;
        JointId first_joint = 0;
        std::shared_ptr<ActionWarnings> warnings = std::make_shared<ActionWarnings>();
    };

    /// How many variations like this one are worth stepping together; 1 if it must run alone.
    static std::size_t room_for(const SceneData& scene);

    /// Whether the ids of a large level depend on the number of members, so that a `WorldStarter`
    /// builds it again when that changes.
    static bool shifts_large_level(const SceneData& scene);

    /// Whether `later` may be in an ensemble that begins with `first`.
    static bool may_join(const SceneData& first, const SceneData& later);

    /// Of any one scene, or of up to `room_for` the first. If `count` is greater than their number,
    /// runs of no steps make it up.
    Ensemble(std::span<const std::shared_ptr<const SceneData>> scenes, std::size_t count);

    /// As `WorldStarter::start`. Only for one scene is a failure worded as that scene's own.
    Result<World> start(WorldStarter& starter, std::optional<World> used) const;

    /// Takes out the bodies that are the member's alone, once its run is over.
    void dismiss(const Member& member, World& world) const;

    std::span<const Member> members() const { return members_; }

    /// The place in `members` of the one that these bodies, not both common, belong to.
    std::size_t member_of(BodyId a, BodyId b) const {
        return std::max(realm_of(a), realm_of(b)) - std::size_t{1};
    }

private:
    Realm realm_of(BodyId body) const { return body == terrain_id ? common_realm : realms_[body]; }
    void add_groups(SceneData& whole, std::span<SceneData> scenes, std::size_t group);
    void for_each_own(const Member& member, const auto& visit) const;

    std::shared_ptr<const SceneData> whole_;  ///< With several members, it lacks their actions.
    std::vector<Member> members_;
    std::vector<Realm> realms_;  ///< By body; empty with one member.
};

}  // namespace shapekit
