#include "formats/import/import_files.h"

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/findings.h"
#include "base/unicode.h"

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

ImportFiles::ImportFiles(const std::string& name, std::string_view content) : content_(content) {
    entries_.push_back({.source = Source(name, {})});
}

Result<ImportedFile> ImportFiles::main() { return decoded(0, content_); }

Result<ImportedFile> ImportFiles::decoded(std::uint32_t id, std::string_view bytes) {
    Entry& entry = entries_[id];
    if (!entry.is_text) {
        const Result<std::string_view> text =
            decode_text(bytes, entry.source.name(), entry.converted);
        if (!text) return text.error();
        entry.source = Source(entry.source.name(), *text);
        entry.is_text = true;
    }
    return ImportedFile{id, entry.source.name(), entry.source.text()};
}

Result<ImportedFile> ImportFiles::open(std::string_view path, std::uint32_t from) {
    const auto known = [&](std::uint32_t id) {
        return decoded(id, id == 0 ? content_ : entries_[id].bytes);
    };
    if (path.find('\0') != std::string_view::npos) return Error{Errc::io, "it is not a path"};
    std::string portable(path);
    std::ranges::replace(portable, '\\', '/');
    const fs::path given = fs::path(entries_[from].source.name()).parent_path() / portable;
    if (const auto found = ids_.find(given.string()); found != ids_.end())
        return known(found->second);

    std::error_code error;
    if (ids_.empty()) ids_[fs::canonical(entries_[0].source.name(), error).string()] = 0;
    const std::string name = shortened(given).string();
    const fs::path real = fs::canonical(name, error);
    if (error) return Error{Errc::io, name + ": " + error.message()};
    if (const auto found = ids_.find(real.string()); found != ids_.end())
        return known(ids_[given.string()] = found->second);
    if (!fs::is_regular_file(real, error)) return Error{Errc::io, name + " is not a regular file"};
    // The kernel's own files claim to be empty, and reading some of them never ends.
    Result<std::string> bytes = fs::file_size(real, error) == 0 ? std::string() : read_file(name);
    if (!bytes) return bytes.error();

    const auto id = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back({.bytes = *std::move(bytes), .source = Source(name, {})});
    ids_[given.string()] = ids_[real.string()] = id;
    return known(id);
}

Finding ImportFiles::finding(Rule rule, Place place, std::string message, std::string help) const {
    const Entry& entry = entries_[place.file];
    return entry.is_text
               ? entry.source.finding(rule, place.offset, std::move(message), std::move(help))
               : error_at(rule, Location{entry.source.name()}, std::move(message), std::move(help));
}

std::vector<std::string> ImportFiles::opened() const {
    std::vector<std::string> paths;
    for (std::size_t id = 1; id < entries_.size(); ++id)
        paths.push_back(entries_[id].source.name());
    return paths;
}

}  // namespace shapekit
