#include "draw/scene_style.h"

namespace shapekit::draw {
namespace {

StyleId style_id_of(const BodySettings& body) {
    if (body.sensor) return StyleId::sensor;
    if (body.kind == Kind::player) return StyleId::player;
    if (body.type == BodyType::dynamic) return StyleId::dynamic;
    return body.type == BodyType::fixed ? StyleId::fixed : StyleId::kinematic;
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

}  // namespace shapekit::draw
