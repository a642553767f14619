#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "formats/import/importer.h"

namespace shapekit {

/// What the custom properties of a level editor say about physics, by the names that games commonly
/// give them. Lengths are pixels with y down, and angles radians.
struct CustomPhysics {
    enum class Key : std::uint8_t;

    /// Takes a property if it is about physics, and warns if its value is of no use. The name of a
    /// member is such as "physics.friction".
    void read(Importer& importer, std::string_view name, std::string_view value, Place place);

    /// These, with `outer`'s for whatever is not set.
    CustomPhysics within(const CustomPhysics& outer) const;

    /// Whether anything is said that only a thing that collides would have.
    bool implies_collision() const;

    /// Unset if nothing is said of them.
    std::optional<Layers> layers() const;

    /// A body that is of `fallback` type unless they say otherwise.
    BodyHead head(std::string name, Pose pose, std::optional<BodyType> fallback, Place place) const;

    /// Those of a level that has these properties. Unless they say, a `cell` is a metre.
    EngineRules rules(double cell) const;

    Material material;
    std::optional<BodyType> type;
    std::map<Key, double> numbers;
};

/// "true", "1" or "yes", or their opposites, in any letter case.
std::optional<bool> truth_of(std::string_view value);

/// Whether a name, such as that of a kind of cell, is like "oneWay" or "one_way_platform".
bool is_named_one_way(std::string_view name);

/// Sets the rules of the first part of a level, and counts a later part's if they differ.
void adopt_rules(Importer& importer, const EngineRules& rules, bool is_first, Place place);

}  // namespace shapekit
