#include "draw/scene_style.h"

#include <shapekit/query_input.h>

#include <algorithm>

#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

StyleId style_id_of(const BodySettings& body) {
    if (body.sensor) return StyleId::sensor;
    if (body.kind == Kind::player) return StyleId::player;
    if (body.type == BodyType::dynamic) return StyleId::dynamic;
    return body.type == BodyType::fixed ? StyleId::fixed : StyleId::kinematic;
}

std::vector<ContactMarker> starting_contacts(const Scene& scene) {
    const Result<SceneColliders> bodies = colliders_of(scene);
    if (!bodies) return {};
    const auto first_body = static_cast<BodyId>(bodies->colliders.size() - scene.body_count());
    const auto is_sensor = [&](std::uint32_t collider) {
        return collider >= first_body && scene.body(collider - first_body).sensor;
    };
    const CollidingPairs found = colliding_pairs(bodies->colliders, bodies->options);
    std::vector<ContactMarker> contacts;
    contacts.reserve(found.pairs.size());
    for (const CollidingPair& pair : found.pairs) {
        const PieceContact& deepest = *std::ranges::max_element(
            std::span{found.contacts}.subspan(pair.first_contact, pair.contact_count), {},
            &PieceContact::depth);
        contacts.push_back({(deepest.points[0] + deepest.points.at(deepest.point_count - 1)) / 2,
                            is_sensor(pair.a) || is_sensor(pair.b) ? Vec2{} : deepest.normal});
    }
    return contacts;
}

}  // namespace

std::vector<DrawnBody> drawn_bodies(const Scene& scene) {
    std::vector<DrawnBody> bodies;
    bodies.reserve(scene.body_count());
    for (BodyId id = 0; id < scene.body_count(); ++id) {
        const BodySettings body = scene.body(id);
        bodies.push_back(
            {body.shape, style_id_of(body), body.type != BodyType::fixed, body.height});
    }
    return bodies;
}

ContactMarker contact_of(const Event& event) {
    const double in_plane = length(event.normal);
    const bool has_direction = !event.sensor && in_plane > std::abs(event.normal_up);
    return {event.point, has_direction ? event.normal / in_plane : Vec2{},
            event.type == EventType::begin};
}

std::vector<ContactMarker> contacts_of(const Scene& scene, const World& world) {
    if (world.step_count() == 0) return starting_contacts(scene);
    std::vector<ContactMarker> contacts;
    for (const Event& event : world.events()) {
        if (event.type != EventType::end && is_finite(event.point))
            contacts.push_back(contact_of(event));
    }
    return contacts;
}

}  // namespace shapekit::draw
