#include "draw/framing.h"

#include <algorithm>

#include "draw/terrain.h"
#include "geometry/piece.h"

namespace shapekit::draw {
namespace {

/// Without the pieces that are `endless` both ways, as a level's world boundary is.
Bounds bounds_to_show(const Compound& shape, const Pose& pose, double endless) {
    const Rotation turn = Rotation::of(pose.angle);
    Bounds shown = no_bounds;
    for (const Piece& piece : shape.pieces()) {
        const Bounds box = bounds_of(piece, turn, pose.position);
        if (std::min(box.max.x - box.min.x, box.max.y - box.min.y) < endless)
            shown = merged(shown, box);
    }
    return is_empty(shown) ? Bounds{pose.position, pose.position} : shown;
}

}  // namespace

Framing::Framing(const Scene& scene, const std::vector<DrawnBody>& bodies, const World& world)
    : bodies_(&bodies), static_(terrain_bounds(scene.settings().terrain)), moving_(no_bounds) {
    const double endless = 9900 * scene.settings().units_per_meter;
    for (BodyId id = 0; id < bodies.size(); ++id) {
        const Bounds body = bounds_to_show(bodies[id].shape, world.state(id).pose, endless);
        Bounds& part = bodies[id].moves ? moving_ : static_;
        part = merged(part, body);
        if (bodies[id].moves) largest_ = std::max(largest_, span_of(body));
    }
    for (BodyId i = 0; i < scene.emitter_count(); ++i) {
        const EmitterSettings& emitter = scene.emitter(first_emitter_id + i);
        if (emitter.from) continue;
        moving_ =
            merged(moving_, emitter.region.value_or(Bounds{emitter.position, emitter.position}));
    }
    Bounds anchors = no_bounds;  // Of the joints to the world.
    for (JointId id = 0; id < scene.joint_count(); ++id)
        if (!scene.joint(id).a) anchors = merged(anchors, scene.joint(id).anchor_a);
    moving_ = merged(moving_, anchors);
    const Bounds start = merged(static_, moving_);
    limit_ = padded(start, span_of(start));
    // Without a level, the view follows the bodies and need not hold where they started.
    if (is_empty(static_)) moving_ = anchors;
}

void Framing::include(const Bounds& bounds) {
    if (is_empty(static_) || overlaps(bounds, limit_)) moving_ = merged(moving_, bounds);
}

void Framing::include(const World& world, std::span<const Particle> particles) {
    for (BodyId id = 0; id < bodies_->size(); ++id) {
        if (!(*bodies_)[id].moves) continue;
        const BodyState state = world.state(id);
        if (!state.removed) include((*bodies_)[id].shape.bounds(state.pose));
    }
    for (const Particle& particle : particles) include({particle.position, particle.position});
}

Bounds Framing::bounds() const {
    if (largest_ == 0 || is_empty(moving_)) return merged(static_, moving_);
    const Bounds near = common_part(static_, padded(moving_, 40 * largest_ + span_of(moving_) / 4));
    return is_empty(near) ? merged(static_, moving_) : merged(near, moving_);
}

}  // namespace shapekit::draw
