#pragma once

#include <optional>
#include <string_view>

#include "formats/svg/element.h"

namespace shapekit::svg {

enum class Written : std::uint8_t { as_attribute, in_css };

/// The name, with static storage, if it is that of an attribute that is also a property, and that
/// bears on geometry; else nothing.
std::string_view known_property(std::string_view name);

/// Nothing for a property that can neither move nor hide a shape. `name` is in lower case.
std::optional<Declaration> declaration_of(std::string_view name, std::string_view value,
                                          Written written);

/// Whether an element has its parent's value of the property where it has none of its own.
bool is_inherited(std::string_view property);

}  // namespace shapekit::svg
