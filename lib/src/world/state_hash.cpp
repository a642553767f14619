#include "world/state_hash.h"

#include <array>

#include "base/hash.h"

namespace shapekit {
namespace {

std::uint64_t changes_to_fixed(const Space& space) {
    return space.fixed_changes() + space.bodies.fixed_turns();
}

std::uint64_t hash_with(std::uint64_t hash, const Space& space, BodyIndex index) {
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

void StateHash::prepare(const Space& space) {
    if (fixed_changes_ == changes_to_fixed(space)) return;
    fixed_changes_ = changes_to_fixed(space);
    fixed_ = 0;
    space.bodies.for_each_fixed([&](BodyIndex body) {
        if (space.bodies.id_of(body) != terrain_id) fixed_ = hash_with(fixed_, space, body);
    });
}

void StateHash::retire(const Space& space, BodyIndex body) {
    if (space.engine.type(body) != BodyType::fixed) retired_ += hash_with(body, space, body);
}

std::uint64_t StateHash::of(const Space& space) {
    prepare(space);
    std::uint64_t hash = fixed_;
    for (const BodyIndex body : space.bodies.movers()) hash = hash_with(hash, space, body);
    return hash + retired_;
}

}  // namespace shapekit
