#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include "formats/import/importer.h"
#include "text/document.h"

namespace shapekit::unity {

/// `{fileID: 7, guid: ...}`. Without a guid it is an object of the same file; id 0 is none.
struct Reference {
    std::int64_t id = 0;
    std::string_view guid;
};

/// One of a file's YAML documents, which holds one object. Most are never needed, so each is parsed
/// when it is first asked for.
class Block {
public:
    /// `yaml` lies within the file's text, and starts on `line`.
    Block(const ImportedFile& file, std::string_view yaml, std::uint32_t line)
        : path_(file.path),
          text_(yaml),
          place_{file.id, static_cast<std::uint32_t>(yaml.data() - file.text.data())},
          line_(line) {}

    /// An object that no file spells out. It is reported at `place`.
    Block(std::string_view yaml, Place place) : text_(yaml), place_(place) {}

    std::int64_t id = 0;
    bool is_stripped = false;  ///< It only stands for an object within a prefab instance.

    /// Its first key, such as "BoxCollider2D".
    std::string_view type() const;
    std::string_view text() const { return text_; }

    Place place() const { return place_; }
    Place place(Node node) const;

    /// The reference under the first of `keys` that is there, found without parsing.
    Reference peek(std::initializer_list<std::string_view> keys) const;

    /// Absent if it is reported to be no YAML.
    Node root(Importer& importer) const;

private:
    std::string_view path_;
    std::string_view text_;
    Place place_;
    std::uint32_t line_ = 1;
    mutable std::unique_ptr<Result<Document>> document_;
    mutable std::vector<std::uint32_t> line_feeds_;  ///< Where the document has LF for CRLF.
};

/// The objects of a scene, a prefab or an asset. None if the file is reported to be at fault.
std::vector<Block> blocks_of(Importer& importer, const ImportedFile& file);

/// What to do about a file that is not text.
inline constexpr std::string_view force_text =
    "in Unity, set Project Settings > Editor > Asset Serialization to Force Text, and save it "
    "again";
inline constexpr std::string_view restore_as_text =
    "restore it if it is missing; if it is binary, set Asset Serialization to Force Text in Unity";

}  // namespace shapekit::unity
