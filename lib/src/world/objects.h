#pragma once

#include <shapekit/world.h>

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "world/attachments.h"
#include "world/kinematics.h"
#include "world/map/map_view.h"
#include "world/particles/particle_system.h"
#include "world/space.h"
#include "world/walking.h"

namespace shapekit {

struct ObjectsLinks {
    Space& space_;
    MapView& map_;
    ParticleSystem& particles_;
    Kinematics& kinematics_;
    Walking& walking_;
};

/// Runs a world's game objects: copies each body's state to its object, and applies its requests.
class Objects : Kept<ObjectsLinks> {
public:
    Objects(Space& space, MapView& map, ParticleSystem& particles, Kinematics& kinematics,
            Walking& walking)
        : Kept({space, map, particles, kinematics, walking}) {}

    bool empty() const { return attachments_.all.empty(); }

    /// Whether the object already belongs to a body, an emitter or a terrain.
    static bool is_taken(const GameObject* object) {
        return object != nullptr && object->in_world_;
    }

    /// Does nothing without an object.
    void attach(BodyId id, const std::shared_ptr<GameObject>& object);

    /// Lets go of the object of a body that has been removed.
    void retire(BodyIndex body);

    /// As `Attachments::find_objects_for`.
    std::optional<BodyId> find_objects_for(const Objects& saved) {
        return attachments_.find_objects_for(saved.attachments_);
    }

    /// The body's velocities and mass, as its object would be given them.
    MassObject motion_of(BodyIndex body) const;

    /// Gives a body that is not fixed the velocities in `mass`, and its forces if a step follows.
    void move(BodyIndex body, MassObject& mass, std::optional<double> walk_speed,
              std::optional<double> jump_speed, bool step_follows);

    /// Call when something else has changed the body, whose motion was `before`. What its object
    /// has asked for meanwhile still holds.
    void tell_of_change(BodyIndex body, const MassObject& before);

    /// Calls each `update` that is due. Fails if a request is invalid, such as a speed of NaN. If
    /// one throws, it and those after it are still due.
    Result<void> update(const World& world, const Tick& tick);

    /// Carries out the walks that `update` has put off, now that every floor has its velocity.
    void walk();

    /// Gives objects their bodies' new states, and calls `on_hit` on both sides of each `begin`.
    Result<void> report(const World& world);

private:
    /// A walk that waits, with the jump that goes with it.
    struct Walk {
        BodyIndex body;
        GameObject* object;
        double speed;
        std::optional<double> jump;
        Vec2 velocity;  ///< The body's, when it was asked for.
    };

    void close_gaps();
    bool is_live(const Attachment& attached) const;
    void sync(const Attachment& attached);
    void catch_up(const Attachment& attached, std::uint64_t step);
    Result<void> update_one(const World& world, const Tick& tick, std::size_t place);
    void book_next_update(std::size_t place);
    Result<void> apply_requests(const World& world, const Attachment& attached, bool step_follows);
    std::string fault_of(const GameObject& object) const;

    Cache<std::vector<Walk>> walks_;
    Attachments attachments_;
    /// Of removed bodies, and owned by nothing else. A program may still point at them.
    Scratch<std::vector<std::shared_ptr<GameObject>>> orphans_;
    std::unordered_map<BodyId, std::size_t> places_;  ///< In `attachments_`.
    std::vector<std::size_t> unscheduled_;  ///< The places of the objects that see every step.
    std::map<std::uint64_t, std::vector<std::size_t>> agenda_;  ///< The places to update, by step.
    std::uint64_t next_step_ = 1;  ///< The first whose updates have not begun.
};

}  // namespace shapekit
