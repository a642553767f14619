#include "world/state_hash.h"

#include <array>

#include "base/hash.h"

namespace shapekit {
namespace {

std::uint64_t changes_to_fixed(const Space& space) {
    return space.fixed_changes() + space.bodies.fixed_turns();
}

std::uint64_t hash_with(std::uint64_t hash, const Space& space, BodyId id) {
    const BodyIndex index = space.bodies.index_of(id);
    const BodyState body = space.state(index);
    const bool may_pitch = space.bodies.stores_orientation(index);
    const std::array numbers{
        body.pose.position.x,     body.pose.position.y,
        body.pose.angle,          body.velocity.x,
        body.velocity.y,          body.angular_velocity,
        body.elevation,           body.climb,
        body.removed ? 1.0 : 0.0, may_pitch ? space.orientation(index).pitch() : 0.0};
    return hash_bytes(std::as_bytes(std::span(numbers)), hash);
}

}  // namespace

StateHash::FixedPart StateHash::fixed_part(const Space& space) {
    FixedPart part{.changes = changes_to_fixed(space),
                   .body_count = static_cast<BodyId>(space.bodies.id_count())};
    for (BodyId id = 0; id < part.body_count; ++id) {
        if (space.engine.type(space.bodies.index_of(id)) == BodyType::fixed) {
            part.hash = hash_with(part.hash, space, id);
        } else {
            part.others.push_back(id);
        }
    }
    return part;
}

void StateHash::prepare(const Space& space) {
    if (fixed_->changes != changes_to_fixed(space)) fixed_ = Shared(fixed_part(space));
}

std::uint64_t StateHash::of(const Space& space) const {
    StateHash current = *this;
    current.prepare(space);
    std::uint64_t hash = current.fixed_->hash;
    for (const BodyId id : current.fixed_->others) hash = hash_with(hash, space, id);
    for (BodyId id = current.fixed_->body_count; id < space.bodies.id_count(); ++id)
        hash = hash_with(hash, space, id);
    return hash;
}

}  // namespace shapekit
