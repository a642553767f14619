#pragma once

#include <shapekit/world.h>

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "world/map/map_view.h"
#include "world/obstructions.h"
#include "world/particles/particle_system.h"
#include "world/stage.h"

namespace shapekit {

/// Runs a world's game objects: shows each its own body, and carries out what it asks.
class Objects {
public:
    Objects(Stage& stage, MapView& map, ParticleSystem& particles)
        : stage_(stage), map_(map), particles_(particles) {}
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;
    ~Objects();

    bool empty() const { return links_.empty(); }

    /// Whether the object already belongs to a body, an emitter or a terrain.
    static bool is_taken(const GameObject* object) {
        return object != nullptr && object->in_world_;
    }

    /// Does nothing without an object.
    void attach(BodyId id, const std::shared_ptr<GameObject>& object);

    /// Lets each move itself. Fails if one asks for the impossible.
    Result<void> update(const World& world, const Tick& tick);

    /// Shows each the outcome of the step, and tells both sides of each `begin` event.
    Result<void> report(const World& world);

private:
    struct Link {
        BodyId id;
        std::shared_ptr<GameObject> object;

        bool has_body() const { return id < first_emitter_id; }
    };

    bool is_live(const Link& link) const;
    void show(const Link& link);
    Result<void> carry_out(const World& world, const Link& link, bool step_follows);
    std::string fault_of(const GameObject& object) const;

    Stage& stage_;
    MapView& map_;
    ParticleSystem& particles_;
    Obstructions obstructions_;
    std::vector<Link> links_;
    std::unordered_map<BodyId, std::size_t> places_;  ///< In `links_`.
};

}  // namespace shapekit
