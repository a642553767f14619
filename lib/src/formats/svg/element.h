#pragma once

#include <pugixml.hpp>

#include <string_view>
#include <vector>

#include "formats/import/figure.h"

namespace shapekit::svg {

/// What is made of a declaration. All but the first get a warning.
enum class Grasp : std::uint8_t {
    read,
    guessed,  ///< It is used as far as it can be.
    dropped,  ///< As a browser drops what is not valid.
};

struct Declaration {
    std::string_view property;
    std::string_view value;
    Grasp grasp = Grasp::read;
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
    bool is_styled_by_place = false;        ///< Whether a rule with a combinator matched it.

    /// These are trimmed, and empty if there is none.
    std::string_view attribute(const char* key) const;
    std::string_view property(std::string_view key) const;

    /// Replaces the property's value, unless only the old one is important.
    void declare(const Declaration& declaration);

    /// Such as "path 'hill'".
    std::string label() const;
};

}  // namespace shapekit::svg
