#pragma once

#include <shapekit/scene.h>

#include <vector>

namespace shapekit::draw {

/// One point and normal for a pair that touches.
struct ContactMarker {
    Vec2 point;
    Vec2 normal;  ///< Unit; zero for a sensor's, and for one that points out of the map view.
    bool begins = false;
};

/// Those of the last step of a world that gives persist events. Before the first step, the
/// contacts that `shapekit collide` finds in the scene.
std::vector<ContactMarker> contacts_of(const Scene& scene, const World& world);

ContactMarker contact_of(const Event& event);

}  // namespace shapekit::draw
