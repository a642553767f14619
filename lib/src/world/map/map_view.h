#pragma once

#include <vector>

#include "world/contact_log.h"
#include "world/map/falling.h"
#include "world/map/map_body.h"
#include "world/map/traction.h"
#include "world/sleeping_contacts.h"

namespace shapekit {

/// The third dimension of the map view. The engine moves footprints in the plane without gravity,
/// and treats those that are above one another as sensor pairs; this does the rest.
///
/// A step visits only the active bodies: those that are awake, in the air or disturbed, and all
/// that are in a stack with one. The contacts of the rest are put aside.
class MapView {
public:
    explicit MapView(bool persist_events) : log_(persist_events) {}

    /// Call for each body that the space has added.
    void add(const BodySettings& body);

    /// Call for a body that has been put somewhere else, and perhaps at an elevation.
    void place(BodyIndex body, bool at_elevation);

    MapBody& map_body(BodyIndex body) { return map_bodies_[body]; }

    /// Call before the engine's step.
    void begin_step(Space& space);

    /// Call after it. Appends the events of all bodies, in order, in place of the engine's.
    /// Returns a body whose elevation is no longer finite, if there is one.
    std::optional<BodyIndex> end_step(Space& space, std::vector<Event>& events);

private:
    void activate(const Space& space, BodyIndex body);
    void recall_contacts(BodyIndex body);
    void activate_disturbed(Space& space);
    void activate_stacks(const Space& space);
    void gather_contacts(const Space& space);
    void track_idleness(const Space& space);
    void record_contact_response(const Space& space);
    void find_stacked_pairs(const Space& space);
    void list_dynamic(const Space& space);
    void move_kinematic(Space& space, BodyIndex body);
    void find_headroom(const Space& space);
    std::vector<BodyIndex> pressed_bodies(double least_depth) const;
    void log_contact(const Space& space, const ContactEvent& contact);

    MapBodies map_bodies_;
    std::vector<BodyIndex> active_;
    std::vector<BodyIndex> dynamic_;      ///< Of those; the ones in stacks last, lowest first.
    std::vector<ContactEvent> contacts_;  ///< The engine's that have an active side.
    SleepingContacts<BodyIndex, ContactEvent> dormant_contacts_;  ///< The rest...
    SleepingContacts<BodyIndex, ContactEvent>
        dormant_sensors_;                     ///< ...with those of sensors apart.
    std::vector<StackedPair> stacked_pairs_;  ///< By body.
    Traction traction_;
    ContactLog log_;
    bool elevations_changed_ = false;
};

}  // namespace shapekit
