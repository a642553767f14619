#pragma once

#include <shapekit/orientation.h>

#include <map>
#include <string>
#include <vector>

#include "formats/unity/file.h"

namespace shapekit::unity {

struct Scope;

/// Where a value is written. The ids in it are those of `scope`.
struct Origin {
    const Block* block = nullptr;
    const Scope* scope = nullptr;
};

/// An entry of a prefab instance's `m_Modifications`.
struct Modification {
    Origin origin;
    Node entry;
};

/// By `propertyPath`.
using Modifications = std::map<std::string_view, Modification>;

/// A value of an object, as prefab instances have modified it. One that is absent gives the
/// fallback, and so does one that is reported to be wrong.
class Property {
public:
    Property(Importer& importer, Origin origin, Node node,
             const Modifications* modifications = nullptr);

    explicit operator bool() const { return node_ || modifications_ != nullptr; }

    Property operator[](std::string_view key) const { return child(key, node_[key]); }

    /// For a key that Unity has renamed. A prefab and its instance may be of different versions.
    Property either(std::string_view key, std::string_view old_key) const;

    std::size_t size() const;  ///< Of a list.
    std::vector<Property> items() const;

    double number(double fallback = 0) const;
    std::int64_t integer(std::int64_t fallback = 0) const;
    bool flag(bool fallback = false) const { return integer(fallback ? 1 : 0) != 0; }
    std::string_view text() const { return value().text(); }
    Vec2 vec2(Vec2 fallback = {}) const;
    Vec3 vec3(Vec3 fallback = {}) const;
    Ring points() const;
    std::vector<Ring> paths() const;

    /// A `LayerMask`.
    std::uint32_t mask(std::uint32_t fallback = 0) const;

    Reference reference() const;
    const Scope* scope() const;  ///< That of the reference's id.

    Place place() const;

    /// Reports that it must be `what`.
    void expected(std::string_view what) const;

    Node node() const { return node_; }  ///< As the object's own file has it.

private:
    Property child(std::string_view step, Node node) const;
    const Modification* modification() const;
    Node value() const;
    bool is_map() const;

    Importer* importer_;
    Origin origin_;
    Node node_;
    const Modifications* modifications_;  ///< Null if none is at or below `path_`.
    std::string path_;
};

}  // namespace shapekit::unity
