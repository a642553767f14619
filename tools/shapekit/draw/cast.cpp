#include "draw/cast.h"

#include <algorithm>

#include "geometry/vector.h"

namespace shapekit::tool::draw {
namespace {

Look look_of(const BodySettings& body) {
    if (body.sensor) return Look::sensor;
    if (body.kind == Kind::player) return Look::player;
    if (body.type == BodyType::dynamic) return Look::dynamic;
    return body.type == BodyType::fixed ? Look::fixed : Look::kinematic;
}

Bounds ground_bounds(const Terrain& terrain) {
    Bounds bounds = no_bounds;
    for (const Vec2 point : terrain.points) bounds = merged(bounds, point);
    const HeightMap& map = terrain.height_map;
    if (map.heights.empty()) return bounds;
    const std::size_t rows = map.heights.size() / map.columns;
    const Vec2 cells{static_cast<double>(map.columns - 1), static_cast<double>(rows - 1)};
    return {map.origin, map.origin + map.cell * cells};
}

}  // namespace

std::vector<Actor> cast_of(const Scene& scene) {
    std::vector<Actor> cast;
    cast.reserve(scene.body_count());
    for (BodyId id = 0; id < scene.body_count(); ++id) {
        const BodySettings body = scene.body(id);
        cast.push_back({body.shape, look_of(body), body.type != BodyType::fixed, body.height});
    }
    return cast;
}

std::vector<Vec2> terrain_outline(const WorldSettings& settings) {
    std::vector<Vec2> outline = settings.terrain.points;
    if (outline.empty()) return outline;
    const Bounds line = ground_bounds(settings.terrain);
    const double bottom = line.min.y - std::max(100 * settings.units_per_meter, span_of(line));
    outline.insert(outline.end(), {{outline.back().x, bottom}, {outline.front().x, bottom}});
    return outline;
}

Framing::Framing(const Scene& scene, const std::vector<Actor>& cast, const World& world)
    : cast_(&cast), scenery_(ground_bounds(scene.settings().terrain)), action_(no_bounds) {
    for (BodyId id = 0; id < cast.size(); ++id) {
        const Bounds body = cast[id].shape.bounds(world.state(id).pose);
        Bounds& part = cast[id].moves ? action_ : scenery_;
        part = merged(part, body);
        if (cast[id].moves) largest_ = std::max(largest_, span_of(body));
    }
    for (BodyId i = 0; i < scene.emitter_count(); ++i) {
        const EmitterSettings& emitter = scene.emitter(first_emitter_id + i);
        if (emitter.from) continue;
        action_ =
            merged(action_, emitter.region.value_or(Bounds{emitter.position, emitter.position}));
    }
    has_scenery_ = !is_empty(scenery_);
    const Bounds start = merged(scenery_, action_);
    reach_ = padded(start, span_of(start));
    // With nothing to be seen against, where things started is of no interest.
    if (!has_scenery_) action_ = no_bounds;
}

void Framing::include(const World& world, std::span<const Particle> particles) {
    const auto follow = [&](const Bounds& bounds) {
        if (!has_scenery_ || overlaps(bounds, reach_)) action_ = merged(action_, bounds);
    };
    for (BodyId id = 0; id < cast_->size(); ++id) {
        if (!(*cast_)[id].moves) continue;
        const BodyState state = world.state(id);
        if (!state.removed) follow((*cast_)[id].shape.bounds(state.pose));
    }
    for (const Particle& particle : particles) follow({particle.position, particle.position});
}

Bounds Framing::bounds() const {
    if (largest_ == 0 || is_empty(action_)) return merged(scenery_, action_);
    const Bounds near =
        common_part(scenery_, padded(action_, 40 * largest_ + span_of(action_) / 4));
    return is_empty(near) ? merged(scenery_, action_) : merged(near, action_);
}

}  // namespace shapekit::tool::draw
