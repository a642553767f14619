#pragma once

#include <shapekit/scene.h>

#include <string>
#include <vector>

#include "options.h"

namespace shapekit::tool {

/// What the commands that run one scene share.
class SceneFlags {
public:
    /// Adds `--set`.
    void describe(Options& options);
    bool sets_values() const { return !overrides_.empty(); }

    /// Builds the scene at `path` from its `content`, and reports its warnings.
    Result<Scene> build(std::string content, const std::string& path,
                        const CheckOptions& check) const;

private:
    std::vector<Override> overrides_;
};

}  // namespace shapekit::tool
