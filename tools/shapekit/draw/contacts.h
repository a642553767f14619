#pragma once

#include <shapekit/scene.h>

#include <vector>

namespace shapekit::tool::draw {

/// Where two things touch.
struct Contact {
    Vec2 point;
    Vec2 normal;  ///< Zero where it has no direction in the picture: a sensor's, or one upwards.
    bool begins = false;
};

/// Those of the last step of a world that gives persist events. Before the first step, the
/// contacts that `shapekit collide` finds in the scene.
std::vector<Contact> contacts_of(const Scene& scene, const World& world);

Contact contact_of(const Event& event);

}  // namespace shapekit::tool::draw
