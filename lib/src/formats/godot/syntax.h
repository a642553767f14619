#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "formats/import/importer.h"

// Godot's text resource format: sections such as `[node name="A"]`, each followed by `key = value`.

namespace shapekit::godot {

/// A value as it is written, known to be well formed.
struct Value {
    std::string_view text;
    Place place;

    /// "Vector2" for `Vector2(1, 2)`; empty if it is not of that form.
    std::string_view constructor() const;

    /// The values within its brackets. Of a dictionary: each key, and then its value.
    std::vector<Value> items() const;
    void for_each_item(FunctionRef<void(const Value&)> take) const;

    /// A string without its quotes and escapes; anything else as written.
    std::string string() const;
};

using Values = std::map<std::string_view, Value>;

struct Section {
    std::string_view tag;
    Values fields;  ///< Within the brackets.
    Values properties;
    Place place;

    /// As `Value::string`; empty if absent.
    std::string field(std::string_view key) const;

    /// Null if absent.
    const Value* property(std::string_view key) const;
};

struct Sections {
    std::vector<Section> all;
    std::optional<Flaw> fault;  ///< The first; `all` is then incomplete.
};

Sections parse_sections(const ImportedFile& file);

/// Of a project.godot, whose headers are only names. The first section has none.
Sections parse_settings(const ImportedFile& file);

}  // namespace shapekit::godot
