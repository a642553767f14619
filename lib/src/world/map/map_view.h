#pragma once

#include <vector>

#include "world/contact_log.h"
#include "world/map/falling.h"
#include "world/map/map_body.h"
#include "world/map/traction.h"

namespace shapekit {

/// The third dimension of the map view. The engine moves footprints in the plane without gravity,
/// and treats those that are above one another as sensor pairs; this does the rest.
class MapView {
public:
    explicit MapView(bool persist_events) : log_(persist_events) {}

    /// Call for each body that the space has added.
    void add(const BodySettings& body);

    MapBody& map_body(BodyIndex body) { return map_bodies_[body]; }

    /// Call before the engine's step.
    void begin_step(Space& space);

    /// Call after it. Appends the events of all bodies, in order, in place of the engine's.
    /// Returns a body whose elevation is no longer finite, if there is one.
    std::optional<BodyIndex> end_step(Space& space, std::vector<Event>& events);

private:
    void record_contact_response(const Space& space, std::span<const ContactEvent> contacts);
    void find_stacked_pairs(const Space& space, std::span<const ContactEvent> contacts);
    void order_stacks();
    void move_dynamic(Space& space, BodyIndex body);
    void move_kinematic(Space& space, BodyIndex body);
    void find_headroom(const Space& space);
    void log_contact(const Space& space, const ContactEvent& contact);

    std::vector<MapBody> map_bodies_;
    std::vector<BodyIndex> dynamic_;  ///< Those still there; those in stacks last, lowest first.
    std::vector<BodyIndex> active_;   ///< Those of them that are not dormant.
    std::vector<StackedPair> stacked_pairs_;  ///< By body.
    Traction traction_;
    ContactLog log_;
    bool elevations_changed_ = false;
};

}  // namespace shapekit
