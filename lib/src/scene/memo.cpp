#include "scene/memo.h"

#include <algorithm>
#include <span>

#include "collide/indexed_compound.h"

namespace shapekit {
namespace {

std::vector<BodyId> renumbered(std::vector<BodyId> bodies, std::span<const BodyId> from,
                               std::span<const BodyId> to) {
    for (BodyId& body : bodies) {
        const auto group =
            static_cast<std::size_t>(std::ranges::upper_bound(from, body) - from.begin()) - 1;
        body = to[group] + (body - from[group]);
    }
    return bodies;
}

}  // namespace

const std::vector<BodyId>& SceneMemo::bodies(const std::string& question,
                                             FunctionRef<std::vector<BodyId>()> find) {
    const std::scoped_lock lock(mutex_);
    const auto known = answers_.find(question);
    if (known != answers_.end()) return known->second;
    if (!original_) return answers_[question] = find();
    const std::vector<BodyId>& found =
        original_->bodies(question, [&] { return renumbered(find(), after_, before_); });
    return answers_[question] = renumbered(found, before_, after_);
}

std::shared_ptr<const IndexedCompound> SceneMemo::indexed(const Compound& shape) {
    if (original_) return original_->indexed(shape);
    constexpr std::size_t most_shapes = 16;  // A sweep may bring a new one in every run.
    const std::scoped_lock lock(mutex_);
    for (const auto& known : shapes_)
        if (known->is_of(shape)) return known;
    if (shapes_.size() == most_shapes) shapes_.erase(shapes_.begin());
    return shapes_.emplace_back(std::make_shared<IndexedCompound>(shape));
}

}  // namespace shapekit
