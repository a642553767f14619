#pragma once

#include <shapekit/body.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/function_ref.h"

namespace shapekit {

class IndexedCompound;

/// What takes a pass over a whole level to work out, kept for the variations of a scene whose
/// bodies have the same names and types. Any thread may ask.
class SceneMemo {
public:
    SceneMemo() = default;

    /// For a copy of a scene that has renumbered its bodies, and keeps their order. `before` and
    /// `after` are the first ids of its groups.
    SceneMemo(std::shared_ptr<SceneMemo> original, std::vector<BodyId> before,
              std::vector<BodyId> after)
        : original_(std::move(original)), before_(std::move(before)), after_(std::move(after)) {}

    /// What `find` gave when this was first asked. It may go by names and types only.
    const std::vector<BodyId>& bodies(const std::string& question,
                                      FunctionRef<std::vector<BodyId>()> find);

    std::shared_ptr<const IndexedCompound> indexed(const Compound& shape);

private:
    std::shared_ptr<SceneMemo> original_;  ///< If it is set, it does the work.
    std::vector<BodyId> before_;
    std::vector<BodyId> after_;
    std::mutex mutex_;
    std::map<std::string, std::vector<BodyId>> answers_;
    std::vector<std::shared_ptr<const IndexedCompound>> shapes_;  ///< The latest few.
};

}  // namespace shapekit
