#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "formats/import/importer.h"

namespace shapekit {

/// The file that is being imported, and those that it names.
class ImportFiles {
public:
    /// `main` must outlive this.
    explicit ImportFiles(const FileContent& main) : entries_{{&main}} {}

    /// Fails, with a finding, if it is not text.
    Result<ImportedFile> main() { return decoded(0); }

    /// Call it before `main`.
    void replace_main(std::string bytes);

    /// The file at `path`, relative to the file `from`. Only a regular file is read, so that no
    /// input can make a reader wait on a pipe or a device. Fails with `Errc::io` or with a finding.
    Result<ImportedFile> open(std::string_view path, std::uint32_t from, bool as_bytes = false);

    /// The path from the main file's folder to the nearest file of this name in it or above it.
    std::optional<std::string> path_upwards(std::string_view name) const;

    /// The tree of an open file. Places in that file are from then on offsets in the tree's source.
    const Result<Document>& json(std::uint32_t id);

    /// An error there; it has no line if the file is not text.
    Finding finding(Rule rule, Place place, std::string message, std::string help) const;

    /// The paths of all but the main file.
    std::vector<std::string> opened() const;

private:
    struct Entry {
        const FileContent* content = nullptr;
        std::optional<Source> source;  ///< Once it is known to be text.
    };

    Result<std::uint32_t> load(std::string_view path, std::uint32_t from);
    Result<ImportedFile> decoded(std::uint32_t id);
    const FileContent* keep(std::string bytes, std::string_view name);
    const std::string& name_of(std::size_t id) const { return entries_[id].content->name(); }

    std::vector<Entry> entries_;
    std::deque<std::string> kept_bytes_;
    std::deque<FileContent> kept_;
    std::map<std::string, std::uint32_t> ids_;  ///< By path, as it was given and as it really is.
};

}  // namespace shapekit
