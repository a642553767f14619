#include "scene/memo.h"

#include "collide/indexed_compound.h"

namespace shapekit {

const std::vector<BodyId>& SceneMemo::bodies(const std::string& question,
                                             FunctionRef<std::vector<BodyId>()> find) {
    const std::scoped_lock lock(mutex_);
    const auto known = answers_.find(question);
    return (known != answers_.end() ? known : answers_.emplace(question, find()).first)->second;
}

std::shared_ptr<const IndexedCompound> SceneMemo::indexed(const Compound& shape) {
    constexpr std::size_t most_shapes = 16;  // A sweep may bring a new one in every run.
    const std::scoped_lock lock(mutex_);
    for (const auto& known : shapes_)
        if (known->is_of(shape)) return known;
    if (shapes_.size() == most_shapes) shapes_.erase(shapes_.begin());
    return shapes_.emplace_back(std::make_shared<IndexedCompound>(shape));
}

}  // namespace shapekit
