#include <fmt/core.h>

#include <stdexcept>

#include "world/world_impl.h"

namespace shapekit {
namespace {

/// Far beyond any body, and yet with squares that a float holds.
constexpr double farthest_probe = 1e18;

void require_in_range(std::string_view what, Vec2 value) {
    if (std::abs(value.x) <= farthest_probe && std::abs(value.y) <= farthest_probe) return;
    throw std::out_of_range(
        fmt::format("a query's {} is ({}, {}); it must be finite, and within {}", what, value.x,
                    value.y, farthest_probe));
}

Searches::Probe checked_probe(const Compound& shape, const Pose& pose, const QueryFilter& filter) {
    require_in_range("position", pose.position);
    if (!std::isfinite(pose.angle)) throw std::out_of_range("a query's angle must be finite");
    if (filter.as && filter.as->table) {
        if (const Result<void> valid = filter.as->table->check(*filter.as); !valid)
            throw std::out_of_range("a query's filter is refused: " + valid.error().message);
    }
    return {shape.pieces(), pose};
}

}  // namespace

std::optional<BodyHit> World::cast_ray(Vec2 origin, Vec2 translation,
                                       const QueryFilter& filter) const {
    require_in_range("translation", translation);
    return impl_->searches.cast(impl_->space, checked_probe({}, {origin}, filter), translation,
                                filter);
}

std::optional<BodyHit> World::cast_shape(const Compound& shape, const Pose& pose, Vec2 translation,
                                         const QueryFilter& filter) const {
    require_in_range("translation", translation);
    const Searches::Probe probe = checked_probe(shape, pose, filter);
    if (probe.pieces.empty()) return std::nullopt;
    return impl_->searches.cast(impl_->space, probe, translation, filter);
}

std::vector<BodyId> World::bodies_at(Vec2 point, const QueryFilter& filter) const {
    return impl_->searches.overlapping(impl_->space, checked_probe({}, {point}, filter), filter);
}

std::vector<BodyId> World::bodies_in(const Compound& shape, const Pose& pose,
                                     const QueryFilter& filter) const {
    const Searches::Probe probe = checked_probe(shape, pose, filter);
    if (probe.pieces.empty()) return {};
    return impl_->searches.overlapping(impl_->space, probe, filter);
}

std::vector<BodyId> World::bodies_in(const Bounds& box, const QueryFilter& filter) const {
    // A box that is dragged with a mouse may have its corners either way round.
    for (const Vec2 corner : {box.min, box.max}) checked_probe({}, {corner}, filter);
    return impl_->searches.overlapping(impl_->space, merged({box.min, box.min}, box.max), filter);
}

}  // namespace shapekit
