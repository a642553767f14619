#pragma once

#include <shapekit/asset.h>
#include <shapekit/result.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "formats/png.h"

namespace shapekit {

/// What a scene refers to, each read and decoded once for all its variations. Any thread may ask,
/// and answers stay valid while this lives.
class References {
public:
    struct File {
        std::string path;           ///< As findings name it.
        Result<std::string> bytes;  ///< Fails with `Errc::io`, or with a `limit` finding.
        bool is_scene = false;
    };

    References(std::string scene_path, CheckOptions check)
        : scene_path_(std::move(scene_path)), check_(std::move(check)) {}

    const CheckOptions& check() const { return check_; }

    /// `written` is relative to the scene. Every spelling of one file gives the same object.
    const File& file(std::string_view written);

    /// The body of that name in a file that could be read, or all if the name is empty.
    const Result<Loaded>& shapes(const File& file, std::string_view body, double scale);

    /// The same for `.shape` text; its findings count lines and columns within `text`.
    const Result<Loaded>& shapes(std::string_view text, double scale);

    /// All that `validate` finds in a file that could be read, or in `.shape` text. A target's
    /// limits apply after `scale`; where that matters, only the named body is looked at.
    const Findings& validated(const File& file, std::string_view body, double scale);
    const Findings& validated(std::string_view text, double scale);

    const Result<GreyImage>& image(const File& file);

private:
    /// A file of many bodies. Decoding all of it for each would take quadratic time.
    struct Pack {
        std::size_t requests = 0;
        std::map<std::string, LoadedBody, std::less<>> bodies;
    };

    Result<Loaded> load(const File& file, std::string_view body, double scale);

    std::string scene_path_;
    CheckOptions check_;
    std::mutex mutex_;
    std::map<std::string, File> files_;
    std::map<std::tuple<const File*, std::string, double>, Result<Loaded>> shapes_;
    std::map<std::pair<const File*, double>, Pack> packs_;
    std::map<std::tuple<const File*, std::string, double>, Findings> validated_;
    std::map<const File*, Result<GreyImage>> images_;
};

}  // namespace shapekit
