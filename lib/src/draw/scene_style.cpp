#include "draw/scene_style.h"

#include <shapekit/query_input.h>

#include <algorithm>

#include "dynamics/surface.h"
#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

StyleId style_id_of(const BodySettings& body) {
    if (is_all_sensor(body)) return StyleId::sensor;
    if (body.kind == Kind::player) return StyleId::player;
    if (body.type == BodyType::dynamic) return StyleId::dynamic;
    return body.type == BodyType::fixed ? StyleId::fixed : StyleId::kinematic;
}

std::vector<ContactMarker> starting_contacts(const Scene& scene) {
    const Result<SceneColliders> bodies = colliders_of(scene);
    if (!bodies) return {};
    const auto first_body = static_cast<BodyId>(bodies->colliders.size() - scene.body_count());
    const auto is_sensor = [&](std::uint32_t collider, std::size_t shape) {
        return collider >= first_body &&
               surface_of(scene.body(collider - first_body), shape).sensor;
    };
    const CollidingPairs found = colliding_pairs(bodies->colliders, bodies->options);
    std::vector<ContactMarker> contacts;
    contacts.reserve(found.pairs.size());
    for (const CollidingPair& pair : found.pairs) {
        const PieceContact& deepest = *std::ranges::max_element(
            std::span{found.contacts}.subspan(pair.first_contact, pair.contact_count), {},
            &PieceContact::depth);
        contacts.push_back({(deepest.points[0] + deepest.points.at(deepest.point_count - 1)) / 2,
                            is_sensor(pair.a, deepest.shape_a) || is_sensor(pair.b, deepest.shape_b)
                                ? Vec2{}
                                : deepest.normal});
    }
    return contacts;
}

}  // namespace

std::vector<DrawnBody> drawn_bodies(const Scene& scene) {
    std::vector<DrawnBody> bodies;
    bodies.reserve(scene.body_count());
    BodySettings last;
    for (BodyId id = 0; id < scene.body_count(); ++id) {
        BodySettings body = scene.body(id);
        const bool is_copy = id > 0 && are_marked_alike(body, last);
        bodies.push_back({body.shape, style_id_of(body), body.type != BodyType::fixed, body.height,
                          is_copy ? bodies.back().markings : markings_of(body), route_of(body)});
        last = std::move(body);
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
