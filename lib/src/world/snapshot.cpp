#include <fmt/core.h>

#include <stdexcept>

#include "world/world_impl.h"

namespace shapekit {
namespace {

std::string describe_owner(BodyId id) {
    if (id == terrain_id) return "the terrain";
    return fmt::format("{} {}", is_emitter(id) ? "emitter" : "body", id);
}

}  // namespace

std::uint64_t Snapshot::step_count() const { return saved_ ? saved_->steps : 0; }

Snapshot World::snapshot() const {
    if (impl_->is_stepping) throw std::logic_error("a snapshot cannot be taken during a step");
    Snapshot taken;
    taken.saved_ = std::make_shared<const Impl>(*impl_);
    return taken;
}

Result<void> World::restore(const Snapshot& snapshot) {
    if (!snapshot.saved_) return Error{Errc::invalid_argument, "the snapshot is empty"};
    if (impl_->is_stepping)
        return Error{Errc::invalid_argument, "a snapshot cannot be restored during a step"};
    if (const auto owner = impl_->objects.find_objects_for(snapshot.saved_->objects))
        return Error{Errc::invalid_argument,
                     fmt::format("in the snapshot, {} has a game object that is another world's, "
                                 "and this world has none in its place",
                                 describe_owner(*owner))};
    *impl_ = *snapshot.saved_;
    return {};
}

}  // namespace shapekit
