#include "scene/references.h"

#include <fmt/core.h>
#include <shapekit/scene.h>
#include <shapekit/text.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <mutex>
#include <set>
#include <tuple>

#include "base/files.h"
#include "formats/import_keys.h"
#include "formats/include.h"
#include "formats/materials.h"
#include "formats/merge_bodies.h"
#include "formats/validate.h"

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
        return Error{Errc::io,
                     fmt::format("{} is not a regular file", quote(path.generic_string()))};
    }
    return read_file(path.generic_string());
}

/// For one shape of a scene. The scene judges its bodies and its floors as it has placed them.
CheckOptions scaled(CheckOptions check, double scale) {
    for (const Rule rule : {Rule::gap, Rule::lip, Rule::far_from_origin})
        check.severities[rule] = Severity::off;
    check.target_scale = std::clamp(check.target_scale * scale, 1e-300, 1e300);
    return check;
}

CheckOptions for_text(CheckOptions check, const References::Text& text) {
    if (text.y_axis) check.y_axis = text.y_axis;
    if (text.max_vertices) check.max_vertices = text.max_vertices;
    return check;
}

/// Equal for texts that read alike at one scale.
std::string cache_key(const References::Text& text) {
    return fmt::format("{} {} {}", text.y_axis ? static_cast<int>(*text.y_axis) : -1,
                       text.max_vertices.value_or(0), text.content);
}

struct ResolvedPath {
    std::string shown;
    std::string real;
};

ResolvedPath resolve(fs::path path) {
    std::error_code error;
    const fs::path canonical = fs::canonical(path, error);
    // Dropping "x/.." names another file where x is a symbolic link.
    if (error || fs::equivalent(path.lexically_normal(), path, error))
        path = path.lexically_normal();
    return {path.generic_string(), (canonical.empty() ? path : canonical).generic_string()};
}

/// Keeps what was made for the last few scales, since a sweep may go through a million.
template <class T>
class ByScale {
public:
    template <class Make>
    const std::shared_ptr<T>& at(double scale, const Make& make) {
        constexpr std::size_t most = 32;
        const auto found = std::ranges::find(entries_, scale, &Entry::first);
        if (found != entries_.end()) return found->second;
        if (entries_.size() == most) entries_.erase(entries_.begin());
        return entries_.emplace_back(scale, std::make_shared<T>(make())).second;
    }

private:
    using Entry = std::pair<double, std::shared_ptr<T>>;
    std::vector<Entry> entries_;
};

/// A file of many bodies. Decoding all of it for each would take quadratic time.
struct Pack {
    std::size_t requests = 0;
    std::map<std::string, LoadedBody, std::less<>> bodies;
    Findings findings;
    std::vector<std::string> files;
};

std::string choice_key(const References::Choice& choice) {
    return fmt::format("{}{}{}{}", json_string(choice.body), import_entries(choice.importing),
                       choice.merge ? "m" : "", choice.has_scale ? "s" : "");
}

Result<Loaded> load_merged(const References::File& file, const LoadOptions& options) {
    Result<CheckedAsset> read = read_for_merging(*file.bytes, file.path, options, Repair::fixable);
    if (!read) return read.error();
    read->asset.version = latest_asset_version;
    const Result<Merged> merged = merge_by_material(read->asset, "merged");
    if (!merged) return merged.error();
    const Result<Written> written = write_asset(merged->asset, "shapeb");
    if (!written) return written.error();
    Result<Loaded> loaded = load_content(written->content, file.path);
    if (!loaded) return loaded;
    loaded->findings = std::move(read->findings);
    loaded->files = std::move(read->files);
    return loaded;
}

}  // namespace

struct References::Store {
    CheckOptions check;
    std::mutex mutex;
    std::map<std::string, ResolvedPath> paths;
    std::map<std::string, File> files;
    std::deque<File> given;
    std::map<std::pair<const File*, std::string>, ByScale<Result<LoadedLevel>>> levels;
    std::map<std::pair<const File*, std::string>, ByScale<Result<Loaded>>> shapes;
    std::map<std::pair<std::string, std::string>, ByScale<Result<Loaded>>> texts;  ///< By scene.
    std::map<std::pair<const File*, std::string>, ByScale<Pack>> packs;
    std::map<std::tuple<const File*, std::string, double>, Findings> validated;
    std::map<const File*, Result<GreyImage>> images;
};

std::shared_ptr<References::Store> References::make_store(CheckOptions check) {
    auto store = std::make_shared<Store>();
    store->check = std::move(check);
    return store;
}

const CheckOptions& References::check() const { return store_->check; }

const References::File& References::keep(Store& store, std::string path, std::string bytes) {
    const std::scoped_lock lock(store.mutex);
    return store.given.emplace_back(File{std::move(path), std::move(bytes)});
}

const References::File& References::file(std::string_view written) {
    if (given_ != nullptr && written == given_name) return *(files_[given_->path] = given_);
    std::string portable{written};
    std::ranges::replace(portable, '\\', '/');
    const fs::path joined = fs::path(scene_path_).parent_path() / portable;
    const std::scoped_lock lock(store_->mutex);
    const ResolvedPath& path =
        cached(store_->paths, joined.string(), [&] { return resolve(joined); });
    const auto read = [&] {
        File made{path.shown, read_regular_file(path.shown)};
        made.is_scene = made.bytes && is_scene(*made.bytes, made.path);
        return made;
    };
    return *cached(files_, path.real, [&] { return &cached(store_->files, path.shown, read); });
}

const Result<Loaded>& References::shapes(const File& file, const Choice& choice) {
    const auto make = [&] { return load(file, choice); };
    const std::scoped_lock lock(store_->mutex);
    return *held_.emplace_back(store_->shapes[{&file, choice_key(choice)}].at(choice.scale, make));
}

const Result<Loaded>& References::shapes(const Text& text) {
    const auto make = [&] {
        return load_content(
            text.content, scene_path_,
            {.check = for_text(check(), text), .scale = text.scale, .format = "shape"});
    };
    const std::scoped_lock lock(store_->mutex);
    return *held_.emplace_back(store_->texts[{scene_path_, cache_key(text)}].at(text.scale, make));
}

const Result<LoadedLevel>& References::level(const File& file, const Choice& choice) {
    const auto make = [&] { return load_level(*file.bytes, file.path, options_for(file, choice)); };
    const std::scoped_lock lock(store_->mutex);
    return *held_levels_.emplace_back(
        store_->levels[{&file, choice_key(choice)}].at(choice.scale, make));
}

const Findings& References::validated(const File& file, const Choice& choice) {
    const LoadOptions whole = options_for(file, choice);
    const double scale = check().target == Target::none ? 1 : whole.scale;
    const Choice part{scale == 1 ? "" : choice.body, scale, whole.importing};
    const std::scoped_lock lock(store_->mutex);
    return cached(store_->validated, {&file, choice_key(part), scale}, [&]() -> Findings {
        const CheckOptions options = scaled(whole.check, scale);
        if (part.body.empty() && import_entries(part.importing).empty())
            return *validate_content(*file.bytes, file.path, options);
        const Result<CheckedAsset> read = read_asset(
            *file.bytes, file.path,
            {.check = options, .body = std::string{part.body}, .importing = part.importing});
        Findings findings = read ? read->findings : read.error().findings;
        // The scene says so itself, where the name is written.
        std::erase_if(findings, [](const Finding& finding) {
            return finding.rule == Rule::unknown_name && finding.location.line == 0;
        });
        return findings;
    });
}

const Findings& References::validated(const Text& text) {
    const std::scoped_lock lock(store_->mutex);
    return cached(store_->validated, {nullptr, cache_key(text), text.scale}, [&] {
        return *validate_content(text.content, "text.shape",
                                 scaled(for_text(check(), text), text.scale));
    });
}

Findings References::snags_of(const File& file, const Choice& choice) const {
    Findings findings = *validate_as(*file.bytes, file.path, options_for(file, choice));
    std::erase_if(findings, [](const Finding& each) {
        return each.rule != Rule::gap && each.rule != Rule::lip;
    });
    return findings;
}

const Result<GreyImage>& References::image(const File& file) {
    const std::scoped_lock lock(store_->mutex);
    return cached(store_->images, &file, [&] { return decode_grey_png(*file.bytes, file.path); });
}

std::vector<std::string> References::paths() const {
    std::set<std::string> paths;
    for (const auto& [real_path, file] : files_) paths.insert(file->path);
    const auto add_opened = [&](const auto& loaded) {
        if (*loaded) paths.insert((*loaded)->files.begin(), (*loaded)->files.end());
    };
    std::ranges::for_each(held_, add_opened);
    std::ranges::for_each(held_levels_, add_opened);
    return {paths.begin(), paths.end()};
}

LoadOptions References::options_for(const File& file, const Choice& choice) const {
    return with_include({.check = check(),
                         .scale = choice.scale,
                         .importing = choice.importing,
                         .has_scale = choice.has_scale},
                        file.path);
}

Result<Loaded> References::load(const File& file, const Choice& choice) {
    LoadOptions options = options_for(file, choice);
    if (choice.merge) {
        options.body = choice.body;
        return load_merged(file, options);
    }
    constexpr std::size_t few = 4;
    Pack& pack = *store_->packs[{&file, import_entries(options.importing)}].at(
        options.scale, [] { return Pack{}; });
    if (++pack.requests == few) {
        Result<Loaded> all = load_content(*file.bytes, file.path, options);
        // An import's warnings are the same whichever body is asked for.
        if (all && (all->findings.empty() || !format_of(*file.bytes, file.path).native)) {
            for (const LoadedBody& each : all->bodies) pack.bodies.emplace(each.name, each);
            pack.findings = std::move(all->findings);
            pack.files = std::move(all->files);
        }
    }
    if (const auto found = pack.bodies.find(choice.body); found != pack.bodies.end()) {
        return Loaded{{found->second}, pack.findings, pack.files};
    }
    options.body = choice.body;
    return load_own_body(*file.bytes, file.path, options);
}

}  // namespace shapekit
