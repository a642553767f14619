#pragma once

#include <shapekit/asset.h>
#include <shapekit/result.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/load.h"
#include "formats/png.h"

namespace shapekit {

/// What one reading of a scene refers to. Answers stay valid while this lives.
class References {
public:
    struct File {
        std::string path;           ///< As findings name it.
        Result<std::string> bytes;  ///< Fails with `Errc::io`, or with a `limit` finding.
        bool is_scene = false;
    };

    /// `.shape` text, and what the scene says of it over the settings.
    struct Text {
        std::string_view content;
        double scale = 1;
        std::optional<YAxis> y_axis;
        std::optional<int> max_vertices;
    };

    /// What to make of a file.
    struct Choice {
        std::string_view body;  ///< Empty for all.
        double scale = 1;
        ImportOptions importing;
        bool merge = false;
        bool has_scale = false;  ///< As in `LoadOptions`.
    };

    /// What has been read and decoded, for any number of readings on any threads.
    struct Store;
    static std::shared_ptr<Store> make_store(CheckOptions check);

    static constexpr std::string_view given_name = "-";

    /// Keeps a file that the caller has read, for as long as the store lives.
    static const File& keep(Store& store, std::string path, std::string bytes);

    /// A level that is run by itself is `given`, and the scene names it by `given_name`.
    References(std::string scene_path, std::shared_ptr<Store> store, const File* given = nullptr)
        : scene_path_(std::move(scene_path)), store_(std::move(store)), given_(given) {}

    /// For another reading of the same scene.
    References afresh() const { return {scene_path_, store_, given_}; }

    const CheckOptions& check() const;

    /// `written` is relative to the scene. Every spelling of one file gives the same object.
    const File& file(std::string_view written);

    /// The chosen bodies of a file that could be read.
    const Result<Loaded>& shapes(const File& file, const Choice& choice);

    /// The same for `.shape` text; its findings count lines and columns within `text`.
    const Result<Loaded>& shapes(const Text& text);

    /// All of a file that could be read, in place.
    const Result<LoadedLevel>& level(const File& file, const Choice& choice);

    /// All that `validate` finds in a file that could be read, or in `.shape` text. A target's
    /// limits apply after the scale; where that matters, only the named body is looked at.
    const Findings& validated(const File& file, const Choice& choice);
    const Findings& validated(const Text& text);

    /// The cracks and lips of a level by itself, as `validate` tells them.
    Findings snags_of(const File& file, const Choice& choice) const;

    const Result<GreyImage>& image(const File& file);

    /// Those that `file` has given, by their real paths.
    const std::map<std::string, const File*>& files() const { return files_; }

    /// Of those and of the files that loading them opened; sorted, and each once.
    std::vector<std::string> paths() const;

private:
    LoadOptions options_for(const File& file, const Choice& choice) const;
    Result<Loaded> load(const File& file, const Choice& choice);

    std::string scene_path_;
    std::shared_ptr<Store> store_;
    const File* given_;
    std::map<std::string, const File*> files_;
    std::vector<std::shared_ptr<const Result<Loaded>>> held_;  ///< The store may let them go.
    std::vector<std::shared_ptr<const Result<LoadedLevel>>> held_levels_;
};

}  // namespace shapekit
