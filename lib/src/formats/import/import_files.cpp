#include "formats/import/import_files.h"

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/findings.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

/// Without the steps that only lead back, unless a link makes them lead elsewhere.
fs::path shortened(const fs::path& path) {
    std::error_code ignored;
    const fs::path normal = path.lexically_normal();
    return !fs::exists(path, ignored) || fs::equivalent(path, normal, ignored) ? normal : path;
}

}  // namespace

const FileContent* ImportFiles::keep(std::string bytes, std::string_view name) {
    return &kept_.emplace_back(kept_bytes_.emplace_back(std::move(bytes)), name);
}

void ImportFiles::replace_main(std::string bytes) {
    entries_[0] = {keep(std::move(bytes), name_of(0))};
}

Result<ImportedFile> ImportFiles::decoded(std::uint32_t id) {
    const Result<std::string_view>& text = entries_[id].content->text();
    if (!text) return text.error();
    if (!entries_[id].source) entries_[id].source.emplace(name_of(id), *text);
    return ImportedFile{id, name_of(id), *text};
}

const Result<Document>& ImportFiles::json(std::uint32_t id) {
    const Result<Document>& document = entries_[id].content->json();
    if (document) entries_[id].source.emplace(name_of(id), document->source());
    return document;
}

Result<ImportedFile> ImportFiles::open(std::string_view path, std::uint32_t from, bool as_bytes) {
    const Result<std::uint32_t> id = load(path, from);
    if (!id) return id.error();
    if (!as_bytes) return decoded(*id);
    return ImportedFile{*id, name_of(*id), entries_[*id].content->bytes()};
}

std::optional<std::string> ImportFiles::path_upwards(std::string_view name) const {
    std::error_code error;
    fs::path folder = fs::weakly_canonical(fs::absolute(name_of(0), error).parent_path(), error);
    for (std::string way; !error; way += "../", folder = folder.parent_path()) {
        std::error_code absent;
        if (fs::is_regular_file(folder / name, absent)) return way + std::string(name);
        if (!folder.has_relative_path()) break;
    }
    return std::nullopt;
}

Result<std::uint32_t> ImportFiles::load(std::string_view path, std::uint32_t from) {
    if (path.find('\0') != std::string_view::npos) return Error{Errc::io, "it is not a path"};
    std::string portable(path);
    std::ranges::replace(portable, '\\', '/');
    const fs::path given = fs::path(name_of(from)).parent_path() / portable;
    if (const auto found = ids_.find(given.string()); found != ids_.end()) return found->second;

    std::error_code error;
    if (ids_.empty()) ids_[fs::canonical(name_of(0), error).string()] = 0;
    const std::string name = shortened(given).string();
    const fs::path real = fs::canonical(name, error);
    if (error) return Error{Errc::io, name + ": " + error.message()};
    if (const auto found = ids_.find(real.string()); found != ids_.end())
        return ids_[given.string()] = found->second;
    if (!fs::is_regular_file(real, error)) return Error{Errc::io, name + " is not a regular file"};
    // The kernel's own files claim to be empty, and reading some of them never ends.
    Result<std::string> bytes = fs::file_size(real, error) == 0 ? std::string() : read_file(name);
    if (!bytes) return bytes.error();

    const auto id = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back({keep(*std::move(bytes), name)});
    ids_[given.string()] = ids_[real.string()] = id;
    return id;
}

Finding ImportFiles::finding(Rule rule, Place place, std::string message, std::string help) const {
    const std::optional<Source>& source = entries_[place.file].source;
    return source ? source->finding(rule, place.offset, std::move(message), std::move(help))
                  : error_at(rule, {name_of(place.file)}, std::move(message), std::move(help));
}

std::vector<std::string> ImportFiles::opened() const {
    std::vector<std::string> paths;
    for (std::size_t id = 1; id < entries_.size(); ++id) paths.push_back(name_of(id));
    return paths;
}

}  // namespace shapekit
