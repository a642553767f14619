#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "formats/import/importer.h"
#include "formats/import/shared_files.h"

namespace shapekit {

/// The file that is being imported, and those that it names.
class ImportFiles {
public:
    /// Both must outlive this. `shared` may be null.
    ImportFiles(const FileContent& main, SharedFiles* shared)
        : shared_(shared != nullptr ? shared : &own_), entries_{{0, {&main}}} {}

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
    const std::vector<std::string>& opened() const { return opened_; }

    /// What `make` gives for a file, made once. It is made once for all the imports that share the
    /// file, unless making it calls `note_effect`.
    const void* parsed(std::uint32_t id, std::type_index type,
                       FunctionRef<std::shared_ptr<const void>()> make);

    /// As `Importer::indexed` and `Importer::peek`.
    const void* indexed(const std::string& folder, std::type_index type,
                        FunctionRef<std::shared_ptr<const void>()> make);
    std::string_view peek(const std::string& path);

    /// Says that something was done which belongs to this import alone.
    void note_effect() { ++effects_; }

private:
    struct Entry {
        const FileContent* content = nullptr;
        std::optional<Source> source;         ///< Once it is known to be text.
        SharedFiles::File* shared = nullptr;  ///< Null for the main file.
    };

    Result<std::uint32_t> load(std::string_view path, std::uint32_t from);
    void adopt(SharedFiles::File& file);
    Result<ImportedFile> decoded(std::uint32_t id);
    SharedFiles::Parse make_parse(FunctionRef<std::shared_ptr<const void>()> make);
    SharedFiles::Parse share_parse(SharedFiles::Slot& slot,
                                   FunctionRef<std::shared_ptr<const void>()> make);
    const std::string& name_of(std::uint32_t id) const { return entries_.at(id).content->name(); }

    SharedFiles own_;
    SharedFiles* shared_;
    std::map<std::uint32_t, Entry> entries_;
    std::vector<std::string> opened_;
    std::string unpacked_bytes_;
    std::optional<FileContent> unpacked_;
    std::map<std::pair<std::uint32_t, std::type_index>, SharedFiles::Parse> parses_;
    std::vector<SharedFiles::File*>* used_ = nullptr;  ///< By the parse that is being made.
    std::size_t effects_ = 0;
    std::map<std::string, std::uint32_t> ids_;  ///< By path, as it was given and as it really is.
};

}  // namespace shapekit
