#pragma once

#include <shapekit/asset.h>
#include <shapekit/check.h>
#include <shapekit/files.h>
#include <shapekit/project.h>
#include <shapekit/result.h>
#include <shapekit/scene.h>
#include <shapekit/world.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "options.h"

// What commands take from files, shapekit.yaml and the environment.

namespace shapekit::tool {

/// The bytes of a file on the command line; "-" is stdin.
Result<std::string> read_input(const std::string& path, std::size_t limit = max_file_bytes);

/// The same for bytes that are only looked at, which is quicker for a large file.
Result<FileView> view_input(const std::string& path);

/// The instruction set that SHAPEKIT_SIMD asks for. No command is run if this fails.
Result<Simd> simd_from_environment();

/// Adds a flag for each of the options.
void describe_imports(Options& options, ImportOptions& importing);

/// Adds the `--scale` that multiplies lengths.
void describe_scale(Options& options, LoadOptions& load);

/// The flags of every command that reads shapes.
class ShapeFlags {
public:
    /// Adds `--y-axis`, `--max-vertices` and `--config`.
    void describe(Options& options);

    /// Adds `--target` alone.
    void describe_engine(Options& options, std::string help);

    /// Adds `--target` and `--scale`.
    void describe_target(Options& options);

    /// Adds `--gap` and `--lip`.
    void describe_snags(Options& options);

    /// Adds `--all`.
    void describe_all(Options& options,
                      std::string help = "Take every format but images and drawings from folders");

    /// Fails if an output would replace another, the file at `path` (or behind "-"), its settings
    /// or one of the `others` that were read for it.
    Result<void> check_outputs(const std::string& path, std::vector<std::string> others,
                               const std::vector<std::string>& outputs);

    const ProjectOptions& project_options() const { return given_; }

    /// Only once the command line has been parsed.
    Projects& projects();

private:
    ProjectOptions given_;
    std::optional<Projects> projects_;
};

/// What the commands that run one scene share.
class SceneFlags {
public:
    /// Adds `--set`.
    void describe(Options& options);
    bool sets_values() const { return !overrides_.empty(); }
    std::span<const Override> overrides() const { return overrides_; }

    /// The two halves of what follows.
    static Result<SceneFile> parse(std::string content, const std::string& path,
                                   const LoadOptions& load);
    Result<Scene> build(const SceneFile& file) const;

    /// Builds the scene or level at `path` from its `content`, and reports its warnings.
    Result<Scene> build(std::string content, const std::string& path,
                        const LoadOptions& load) const;

private:
    std::vector<Override> overrides_;
};

}  // namespace shapekit::tool
