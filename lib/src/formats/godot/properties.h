#pragma once

#include <string_view>

#include "formats/godot/syntax.h"

namespace shapekit::godot {

/// A section's properties by their types. One of the wrong type is reported, and counts as absent.
class Properties {
public:
    Properties(Importer& importer, const Section& section)
        : importer_(importer), section_(section) {}

    std::optional<double> number(std::string_view key) const;
    std::optional<Vec2> vector(std::string_view key) const;
    std::optional<Affine> transform(std::string_view key) const;  ///< Nothing for one in 3D.
    Ring points(std::string_view key) const;                      ///< None if absent.
    bool flag(std::string_view key) const;                        ///< False if absent.

private:
    std::optional<double> number_in(const Value& value, std::string_view key) const;

    /// The pairs of numbers in a constructor; there must be `count`, unless that is 0.
    Ring pairs(const Value& value, std::string_view key, std::size_t count) const;
    void refuse(const Value& value, std::string_view key, std::string_view what) const;

    Importer& importer_;
    const Section& section_;
};

}  // namespace shapekit::godot
