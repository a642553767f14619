#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "formats/import/importer.h"

namespace shapekit {

/// The file that is being imported, and those that it names.
class ImportFiles {
public:
    /// `content` must outlive this.
    ImportFiles(const std::string& name, std::string_view content);

    /// Fails, with a finding, if it is not text.
    Result<ImportedFile> main();

    /// Call it before `main`.
    void replace_main(std::string bytes) { content_ = entries_.front().bytes = std::move(bytes); }

    /// The file at `path`, relative to the file `from`. Only a regular file is read, so that no
    /// input can make a reader wait on a pipe or a device. Fails with `Errc::io` or with a finding.
    Result<ImportedFile> open(std::string_view path, std::uint32_t from);

    /// An error there; it has no line if the file is not text.
    Finding finding(Rule rule, Place place, std::string message, std::string help) const;

    /// The paths of all but the main file.
    std::vector<std::string> opened() const;

private:
    struct Entry {
        std::string bytes;
        std::string converted;
        Source source;
        bool is_text = false;
    };

    Result<ImportedFile> decoded(std::uint32_t id, std::string_view bytes);

    std::string_view content_;
    std::deque<Entry> entries_;
    std::map<std::string, std::uint32_t> ids_;  ///< By path, as it was given and as it really is.
};

}  // namespace shapekit
