#pragma once

#include <pugixml.hpp>

#include <string_view>
#include <vector>

#include "formats/import/figure.h"

namespace shapekit::svg {

struct Declaration {
    std::string_view property;
    std::string_view value;
    bool is_important = false;
};

/// An element in SVG's namespace. Its text belongs to its `Tree`.
struct Element {
    std::string_view name;  ///< Without a prefix.
    pugi::xml_node node;
    Place place;
    const Element* parent = nullptr;
    const Element* previous = nullptr;  ///< Its elder sibling.
    std::vector<const Element*> children;
    std::string_view link;                  ///< Its `href`, in either spelling.
    std::vector<Declaration> declarations;  ///< Those that won the cascade.
    std::size_t bytes = 0;                  ///< Of its attributes and declarations.

    /// These are trimmed, and empty if there is none.
    std::string_view attribute(const char* key) const;
    std::string_view property(std::string_view key) const;

    /// Replaces the property's value, unless only the old one is important.
    void declare(const Declaration& declaration);

    /// Such as "path 'hill'".
    std::string label() const;
};

/// The name, with static storage, if it is that of a property that bears on geometry; else nothing.
std::string_view known_property(std::string_view name);

}  // namespace shapekit::svg
