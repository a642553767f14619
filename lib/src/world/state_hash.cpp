#include "world/state_hash.h"

#include <algorithm>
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

std::uint64_t hash_of_fixed(const Space& space, Realm realm) {
    std::uint64_t hash = 0;
    space.bodies.for_each_fixed([&](BodyIndex body) {
        const Realm own = space.engine.realm(body);
        if (space.bodies.id_of(body) != terrain_id && (own == common_realm || own == realm))
            hash = hash_with(hash, space, body);
    });
    return hash;
}

}  // namespace

void StateHash::prepare(const Space& space) {
    if (fixed_changes_ == changes_to_fixed(space)) return;
    fixed_changes_ = changes_to_fixed(space);
    fixed_ = hash_of_fixed(space, common_realm);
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

std::uint64_t StateHash::of_realm(const Space& space, Realm realm) {
    const auto is_fixed = [&](BodyIndex body) {
        return space.engine.type(body) == BodyType::fixed;
    };
    const bool has_fixed = std::ranges::any_of(space.in_realms(), is_fixed);
    if (!has_fixed) prepare(space);
    std::uint64_t hash = has_fixed ? hash_of_fixed(space, realm) : fixed_;
    std::uint64_t retired = 0;
    BodyIndex strangers = 0;  // Of other realms, so far.
    for (const BodyIndex body : space.in_realms()) {
        strangers += space.engine.realm(body) != realm ? 1 : 0;
        if (space.engine.realm(body) != realm || is_fixed(body)) continue;
        if (space.bodies.is_retired(body)) {
            retired += hash_with(body - strangers, space, body);
        } else {
            hash = hash_with(hash, space, body);
        }
    }
    return hash + retired;
}

}  // namespace shapekit
