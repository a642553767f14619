#include "scene/references.h"

#include <fmt/core.h>
#include <shapekit/scene.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/words.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

template <class Map, class Make>
auto& cached(Map& map, typename Map::key_type key, const Make& make) {
    auto found = map.find(key);
    if (found == map.end()) found = map.emplace(std::move(key), make()).first;
    return found->second;
}

/// A pipe or a device might never end, and a scene should not make its reader wait on one.
Result<std::string> read_regular_file(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_other(status)) {
        return Error{Errc::io, fmt::format("{} is not a regular file", quote(path.string()))};
    }
    return read_file(path.string());
}

CheckOptions scaled(CheckOptions check, double scale) {
    check.target_scale = std::clamp(check.target_scale * scale, 1e-300, 1e300);
    return check;
}

}  // namespace

const References::File& References::file(std::string_view written) {
    std::string portable{written};
    std::ranges::replace(portable, '\\', '/');
    fs::path path = fs::path(scene_path_).parent_path() / portable;
    std::error_code error;
    const fs::path canonical = fs::canonical(path, error);
    // Dropping "x/.." names another file where x is a symbolic link.
    if (error || fs::equivalent(path.lexically_normal(), path, error))
        path = path.lexically_normal();
    const std::scoped_lock lock(mutex_);
    return cached(files_, (canonical.empty() ? path : canonical).string(), [&] {
        File read{path.string(), read_regular_file(path)};
        read.is_scene = read.bytes && is_scene(*read.bytes, read.path);
        return read;
    });
}

const Result<Loaded>& References::shapes(const File& file, std::string_view body, double scale) {
    const std::scoped_lock lock(mutex_);
    return cached(shapes_, {&file, std::string{body}, scale},
                  [&] { return load(file, body, scale); });
}

const Result<Loaded>& References::shapes(std::string_view text, double scale) {
    const std::scoped_lock lock(mutex_);
    return cached(shapes_, {nullptr, std::string{text}, scale}, [&] {
        return load_content(text, scene_path_,
                            {.check = check_, .scale = scale, .format = "shape"});
    });
}

const Findings& References::validated(const File& file, std::string_view body, double scale) {
    if (check_.target == Target::none) scale = 1;
    if (scale == 1) body = {};
    const std::scoped_lock lock(mutex_);
    return cached(validated_, {&file, std::string{body}, scale}, [&]() -> Findings {
        const CheckOptions check = scaled(check_, scale);
        if (body.empty()) return *validate_content(*file.bytes, file.path, check);
        const Result<CheckedAsset> read =
            read_asset(*file.bytes, file.path, {check, std::string{body}});
        Findings findings = read ? read->findings : read.error().findings;
        // The scene says so itself, where the name is written.
        std::erase_if(findings, [](const Finding& finding) {
            return finding.rule == Rule::unknown_name && finding.location.line == 0;
        });
        return findings;
    });
}

const Findings& References::validated(std::string_view text, double scale) {
    const std::scoped_lock lock(mutex_);
    return cached(validated_, {nullptr, std::string{text}, scale},
                  [&] { return *validate_content(text, "text.shape", scaled(check_, scale)); });
}

const Result<GreyImage>& References::image(const File& file) {
    const std::scoped_lock lock(mutex_);
    return cached(images_, &file, [&] { return decode_grey_png(*file.bytes, file.path); });
}

Result<Loaded> References::load(const File& file, std::string_view body, double scale) {
    constexpr std::size_t few = 4;
    Pack& pack = packs_[{&file, scale}];
    if (++pack.requests == few) {
        Result<Loaded> all =
            load_content(*file.bytes, file.path, {.check = check_, .scale = scale});
        if (all && all->findings.empty()) {
            for (const LoadedBody& each : all->bodies) pack.bodies.emplace(each.name, each);
        }
    }
    if (const auto found = pack.bodies.find(body); found != pack.bodies.end()) {
        return Loaded{{found->second}};
    }
    return load_content(*file.bytes, file.path, {check_, std::string{body}, scale});
}

}  // namespace shapekit
