#pragma once

#include <shapekit/world.h>

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "world/kinematics.h"
#include "world/map/map_view.h"
#include "world/particles/particle_system.h"
#include "world/scheduled_object.h"
#include "world/space.h"
#include "world/walking.h"

namespace shapekit {

/// Runs a world's game objects: copies each body's state to its object, and applies its requests.
class Objects {
public:
    Objects(Space& space, MapView& map, ParticleSystem& particles, Kinematics& kinematics,
            Walking& walking)
        : space_(space),
          map_(map),
          particles_(particles),
          kinematics_(kinematics),
          walking_(walking) {}
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;
    ~Objects();

    bool empty() const { return attachments_.empty(); }

    /// Whether the object already belongs to a body, an emitter or a terrain.
    static bool is_taken(const GameObject* object) {
        return object != nullptr && object->in_world_;
    }

    /// Does nothing without an object.
    void attach(BodyId id, const std::shared_ptr<GameObject>& object);

    /// Calls each `update` that is due. Fails if a request is invalid, such as a speed of NaN.
    Result<void> update(const World& world, const Tick& tick);

    /// Carries out the walks that `update` has put off, now that every floor has its velocity.
    void walk();

    /// Gives objects their bodies' new states, and calls `on_hit` on both sides of each `begin`.
    Result<void> report(const World& world);

private:
    struct Attachment {
        BodyId id;
        std::shared_ptr<GameObject> object;
        ScheduledObject* scheduled = nullptr;  ///< The same object, if it is one.
        std::uint64_t booked = 0;              ///< The last step that it asked for.
        std::uint64_t last_hit = 0;            ///< The last step in which it was hit.

        bool has_body() const { return id < first_emitter_id; }
    };

    /// A walk that waits, with the jump that goes with it.
    struct Walk {
        BodyIndex body;
        GameObject* object;
        double speed;
        std::optional<double> jump;
        Vec2 velocity;  ///< The body's, when it was asked for.
    };

    void move(BodyIndex body, MassObject& mass, std::optional<double> walk_speed,
              std::optional<double> jump_speed, bool step_follows);
    bool is_live(const Attachment& attached) const;
    void sync(const Attachment& attached);
    void catch_up(const Attachment& attached, std::uint64_t step);
    void book_next_update(std::size_t place);
    Result<void> apply_requests(const World& world, const Attachment& attached, bool step_follows);
    std::string fault_of(const GameObject& object) const;

    Space& space_;
    MapView& map_;
    ParticleSystem& particles_;
    Kinematics& kinematics_;
    Walking& walking_;
    std::vector<Walk> walks_;
    std::vector<Attachment> attachments_;
    std::unordered_map<BodyId, std::size_t> places_;  ///< In `attachments_`.
    std::vector<std::size_t> unscheduled_;  ///< The places of the objects that see every step.
    std::map<std::uint64_t, std::vector<std::size_t>> agenda_;  ///< The places to update, by step.
    std::uint64_t next_step_ = 1;  ///< The first whose updates have not begun.
};

}  // namespace shapekit
