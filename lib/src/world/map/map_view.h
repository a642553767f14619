#pragma once

#include <vector>

#include "world/contact_log.h"
#include "world/map/falling.h"
#include "world/map/footing.h"
#include "world/map/traction.h"

namespace shapekit {

/// The third dimension of the map view. The engine moves footprints in the plane without gravity,
/// and only watches those that are above one another; this does the rest.
class MapView {
public:
    explicit MapView(bool persist_events) : log_(persist_events) {}

    /// Call for each body that the stage has added.
    void add(const BodySettings& body);

    Footing& footing(BodyIndex body) { return footings_[body]; }

    /// Call before the engine's step.
    void begin_step(Stage& stage);

    /// Call after it. Appends the events of all bodies, in order, in place of the engine's.
    /// Returns a body whose elevation is no longer finite, if there is one.
    std::optional<BodyIndex> end_step(Stage& stage, std::vector<Event>& events);

private:
    void note_shoves(const Stage& stage, std::span<const ContactEvent> touches);
    void find_stackings(const Stage& stage, std::span<const ContactEvent> touches);
    void order_stacks();
    void move_dynamic(Stage& stage, BodyIndex body);
    void move_kinematic(Stage& stage, BodyIndex body);
    void find_headroom(const Stage& stage);
    void log_touch(const Stage& stage, const ContactEvent& touch);

    std::vector<Footing> footings_;
    std::vector<BodyIndex> dynamic_;   ///< Those still there; those in stacks last, lowest first.
    std::vector<BodyIndex> active_;    ///< Those of them that are not dormant.
    std::vector<Stacking> stackings_;  ///< By body.
    Traction traction_;
    ContactLog log_;
    bool levels_changed_ = false;
};

}  // namespace shapekit
