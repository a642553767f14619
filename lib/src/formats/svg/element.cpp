#include "formats/svg/element.h"

#include <algorithm>

#include "base/words.h"
#include "formats/svg/scanner.h"

namespace shapekit::svg {
namespace {

/// Editors that run in a browser write these for what is not set.
bool is_unset(std::string_view value) {
    return value.empty() || value == "null" || value == "undefined";
}

}  // namespace

std::string_view Element::attribute(const char* key) const {
    return trimmed(node.attribute(key).value());
}

std::string_view Element::property(std::string_view key) const {
    const auto found = std::ranges::find(declarations, key, &Declaration::property);
    if (found == declarations.end()) return {};
    for (const std::string_view word : {"inherit", "unset", "revert"}) {
        if (equal_ignoring_case(found->value, word)) return {};
    }
    return found->value;
}

void Element::declare(const Declaration& declaration) {
    if (is_unset(declaration.value) || declaration.grasp == Grasp::dropped) return;
    if (declaration.property == "font") {
        declare({"font-size", declaration.value, declaration.grasp, declaration.is_important});
        return;
    }
    if (declaration.property == "marker") {
        for (const std::string_view each : {"marker-start", "marker-mid", "marker-end"})
            declare({each, declaration.value, declaration.grasp, declaration.is_important});
        return;
    }
    const auto old = std::ranges::find(declarations, declaration.property, &Declaration::property);
    if (old == declarations.end()) {
        declarations.push_back(declaration);
    } else if (declaration.is_important || !old->is_important) {
        *old = declaration;
    }
}

std::string Element::label() const {
    const std::string_view id = attribute("id");
    return id.empty() ? std::string(name) : std::string(name) + ' ' + quote(id);
}

}  // namespace shapekit::svg
