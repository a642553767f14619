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

    /// Builds the scene at `path` from its `content`, and reports its warnings. Fails if `output`,
    /// which the command is going to write, is a file that the scene is made from.
    Result<Scene> build(std::string content, const std::string& path, const CheckOptions& check,
                        const std::string& output) const;

private:
    std::vector<Override> overrides_;
};

/// Fails with `Errc::invalid_argument` if both name one file.
Result<void> refuse_to_replace(const std::string& input, const std::string& output);

}  // namespace shapekit::tool
