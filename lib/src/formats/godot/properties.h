#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "formats/godot/syntax.h"

namespace shapekit::godot {

/// A section, over those of the scenes that its node comes from.
struct Definition {
    const Section* section = nullptr;
    const Definition* base = nullptr;
};

/// The properties of a node or a resource by their types. One of the wrong type is reported, and
/// counts as absent, as `null` does.
class Properties {
public:
    Properties(Importer& importer, Definition definition)
        : importer_(importer), definition_(definition) {}
    Properties(Importer& importer, const Section& section)
        : Properties(importer, Definition{&section}) {}

    const Value* find(std::string_view key) const;  ///< Null if absent.
    std::set<std::string_view> keys(std::string_view prefix) const;

    std::optional<double> number(std::string_view key) const;
    int choice(std::string_view key, int count, int fallback = 0) const;  ///< Of an enumeration.
    std::uint32_t bits(std::string_view key) const;  ///< Of collision layers; 1 if absent.
    std::optional<Vec2> vector(std::string_view key) const;
    std::optional<Affine> transform(std::string_view key) const;  ///< Nothing for one in 3D.
    Ring points(std::string_view key) const;                      ///< None if absent.
    Vec2 size(std::string_view key) const;                        ///< Of a `Rect2`; 0 if absent.
    bool flag(std::string_view key, bool fallback = false) const;
    std::string string(std::string_view key) const;  ///< Also a `NodePath`; empty if absent.
    std::optional<std::int64_t> integer(std::string_view key, std::int64_t least,
                                        std::int64_t most) const;

private:
    std::optional<double> number_in(const Value& value, std::string_view key) const;

    /// The pairs of numbers in a constructor; there must be `count`, unless that is 0.
    Ring pairs(const Value& value, std::string_view key, std::size_t count) const;
    void refuse(const Value& value, std::string_view key, std::string_view what) const;

    Importer& importer_;
    Definition definition_;
};

}  // namespace shapekit::godot
