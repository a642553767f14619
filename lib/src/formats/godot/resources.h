#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/godot/paths.h"
#include "formats/godot/syntax.h"

namespace shapekit::godot {

struct Resource {
    std::string type;
    const Section* section = nullptr;
    bool is_godot_3 = false;
};

/// A scene, or a resource in a file of its own.
struct TextFile {
    ImportedFile source;
    std::span<const Section> sections;  ///< The first is the header.
    bool is_godot_3 = false;
    std::map<std::string, Resource> internal;        ///< By id.
    std::map<std::string, const Section*> external;  ///< By id.
    std::optional<Resource> own;                     ///< Of a resource file.
};

bool is_binary_resource(std::string_view content);

/// The files of one import, and the references between them. Each function that gives null has
/// reported why.
class Resources {
public:
    explicit Resources(Importer& importer) : importer_(importer), paths_(importer) {}

    Importer& importer() const { return importer_; }

    const TextFile* read(const ImportedFile& file);

    /// The path that an `ExtResource` stands for, as written; for other values, their own text.
    std::string path_of(const Value& reference) const;

    /// What a `SubResource` or an `ExtResource` stands for. `what` is such as "shape".
    const Resource* find(const Value& reference, std::string_view what, Severity if_unreadable);

    /// The scene that an `ExtResource` stands for.
    const TextFile* find_scene(const Value& reference);

    /// What a missing or binary file is if the scene can be read without it.
    Severity severity_of_parts = Severity::error;

private:
    const Section* link_of(const Value& reference) const;
    const TextFile* follow(const Section& link, std::string_view what, Severity if_unreadable);
    void refuse(const Value& reference) const;

    Importer& importer_;
    ProjectPaths paths_;
    std::map<std::uint32_t, std::optional<TextFile>> files_;
    std::map<std::pair<const Section*, Severity>, const TextFile*> followed_;
};

}  // namespace shapekit::godot
