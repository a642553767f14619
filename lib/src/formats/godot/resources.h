#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/godot/syntax.h"

namespace shapekit::godot {

struct Resource {
    std::string type;
    const Section* section = nullptr;
    bool is_godot_3 = false;
};

/// A scene, or a resource in a file of its own.
struct TextFile {
    std::string_view path;
    std::vector<Section> sections;  ///< The first is the header.
    bool is_godot_3 = false;
    std::map<std::string, Resource> internal;        ///< By id.
    std::map<std::string, const Section*> external;  ///< By id.
    std::optional<Resource> own;                     ///< Of a resource file.
};

bool is_binary_resource(std::string_view content);

/// The files of one import, and the references between them.
class Resources {
public:
    explicit Resources(Importer& importer) : importer_(importer) {}

    /// Null if the file is at fault, which is reported.
    const TextFile* read(const ImportedFile& file);

    /// The path that an `ExtResource` stands for, as written; for other values, their own text.
    std::string path_of(const Value& reference) const;

    /// Whether the value is an `ExtResource` whose file is not there, or is not text.
    bool is_out_of_reach(const Value& reference);

    /// What a `SubResource` or an `ExtResource` stands for. Null for `null`, and for a fault, which
    /// is reported.
    const Resource* find(const Value& reference);

private:
    const Section* link_of(const Value& reference) const;
    const Resource* find_external(const Section& link);
    std::string folder_of(const Section& section) const;

    /// From the folder of the file that has the link.
    const std::string& local_path(const Section& link);

    Importer& importer_;
    std::map<std::uint32_t, std::optional<TextFile>> files_;
    std::map<const Section*, std::string> local_paths_;
};

}  // namespace shapekit::godot
