#pragma once

#include <shapekit/asset.h>
#include <shapekit/check.h>
#include <shapekit/export.h>
#include <shapekit/result.h>
#include <shapekit/world.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit {

/// How to run a scene. None of it changes the result.
struct RunOptions {
    int threads = 1;  ///< At most this many; 0 is one a core.
    Simd simd = Simd::best;
    bool persist_events = false;  ///< Whether pairs that stay in touch give an event every step.
};

struct ActionWarnings;
struct SceneData;
struct SceneSource;

/// A checked scene. It never changes, so copies share their storage and any thread may read it.
///
///     Result<Scene> scene = load_scene("level.scene.yaml");
///     Result<World> world = scene->start();
///     while (world->step_count() < scene->steps() && world->step()) use(world->events());
class SHAPEKIT_API Scene {
public:
    const WorldSettings& settings() const;

    /// How many steps the scene asks for.
    std::uint64_t steps() const;

    /// Each copy that `repeat` makes counts.
    std::size_t body_count() const;

    /// In a world, their ids start at `first_emitter_id`.
    std::size_t emitter_count() const;

    /// A body as it starts, without its actions. Throws `std::out_of_range` if there is none.
    BodySettings body(BodyId id) const;

    /// Throws `std::out_of_range` if `id` is not that of an emitter.
    const EmitterSettings& emitter(BodyId id) const;

    std::size_t joint_count() const;

    /// A joint as it starts, with the id that it has in a world. Throws `std::out_of_range` if
    /// there is none.
    const JointSettings& joint(JointId id) const;

    /// Warnings, among them the errors in its shapes that were repaired.
    const Findings& findings() const;

    /// The files that it names and those that they name, such as a map and its tilesets.
    const std::vector<std::string>& files() const;

    /// A new world before its first step, with the bodies and joints in scene order. Stepping it
    /// carries out the scene's actions. It does not need the scene to live on.
    [[nodiscard]] Result<World> start(const RunOptions& options = {}) const;

private:
    friend class Expectations;
    friend class SceneFile;
    friend class SceneRun;
    friend const std::shared_ptr<const SceneData>& data_of(const Scene& scene);
    explicit Scene(std::shared_ptr<const SceneData> data) : data_(std::move(data)) {}
    Result<World> start_with(const RunOptions& options,
                             const std::shared_ptr<ActionWarnings>& warnings) const;
    std::shared_ptr<const SceneData> data_;
};

/// A value in place of the file's, or of a default.
struct Override {
    std::string key;    ///< Such as "seed" or "bodies.ball.velocity.x".
    std::string value;  ///< YAML, such as "10" or "[0, -5]".
};

/// A scene's text, parsed once, from which any number of variations can be built. Each file that
/// it names is read once. Copies share their storage, and threads may build at the same time.
class SHAPEKIT_API SceneFile {
public:
    /// Reads YAML or JSON. Paths in it are relative to `name`, which is also the file in findings.
    /// `check` holds for every shape that it refers to. Fails with `Errc::invalid_input` if the
    /// text cannot be parsed. Another tool's level is read as a scene that has just that file under
    /// `levels`.
    [[nodiscard]] static Result<SceneFile> parse(std::string content, const std::string& name,
                                                 const CheckOptions& check = {});

    /// As `parse`, with this one's `check`. A file that both scenes name is read and decoded once.
    [[nodiscard]] Result<SceneFile> parse_another(std::string content,
                                                  const std::string& name) const;

    /// The same level of another tool, read with these options and with its lengths times `scale`.
    /// A scene stays as it is, and is built with a warning unless they are the defaults.
    [[nodiscard]] Result<SceneFile> importing(const ImportOptions& options, double scale = 1) const;

    /// Fails with `Errc::invalid_argument` for an override that is at fault, and otherwise with
    /// `Errc::invalid_input` and every finding. Shapes are repaired where they can be.
    [[nodiscard]] Result<Scene> build(std::span<const Override> overrides = {}) const;

    /// A digest of all that `build` goes by, whether or not it succeeds: the text, the overrides,
    /// the options and what is loaded from other files. It holds within one release.
    [[nodiscard]] std::uint64_t digest(std::span<const Override> overrides = {}) const;

private:
    friend Result<SceneSource> source_of(const SceneFile& file,
                                         std::span<const Override> overrides);
    struct Impl;
    explicit SceneFile(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
    std::shared_ptr<Impl> impl_;
};

/// Reads, parses and builds a scene. Fails with `Errc::io` if `path` itself cannot be read.
[[nodiscard]] SHAPEKIT_API Result<Scene> load_scene(const std::string& path,
                                                    const CheckOptions& check = {});

/// Every flaw in a scene, in order of position, and then those of each file that it refers to.
/// Paths are relative to `name`. Fails only with `Errc::invalid_argument`, for an option that is
/// out of range.
[[nodiscard]] SHAPEKIT_API Result<Findings> validate_scene(std::string_view content,
                                                           const std::string& name,
                                                           const CheckOptions& check = {});

/// Whether a file is meant as a scene, faults and all, and not as shapes: by its keys, or by a
/// `name` like "*.scene.yaml". JSON or YAML is parsed to tell, unless it is named as a scene or as
/// "*.shape.yaml" or "*.shape.json"; of `.shape` and `.shapeb` content only the start is read.
[[nodiscard]] SHAPEKIT_API bool is_scene(std::string_view content, std::string_view name = {});

/// Whether a file is of a format in which another tool keeps whole levels, such as Godot's.
[[nodiscard]] SHAPEKIT_API bool is_level(std::string_view content, std::string_view name = {});

}  // namespace shapekit
