#include "formats/godot/properties.h"

#include <fmt/core.h>

#include <cmath>

#include "base/words.h"

namespace shapekit::godot {

void Properties::refuse(const Value& value, std::string_view key, std::string_view what) const {
    importer_.error(Rule::bad_value, value.place,
                    fmt::format("`{}` has {}, but needs {}", key, quote(value.text), what));
}

std::optional<double> Properties::number_in(const Value& value, std::string_view key) const {
    const std::optional<double> number = parse_number(value.text);
    if (number && std::isfinite(*number)) return number;
    refuse(value, key, "a finite number");
    return {};
}

Ring Properties::pairs(const Value& value, std::string_view key, std::size_t count) const {
    const std::vector<Value> items = value.items();
    if (value.constructor().empty() || items.size() % 2 != 0 ||
        (count != 0 && items.size() != 2 * count)) {
        refuse(value, key, count == 0 ? "pairs of numbers" : counted(2 * count, "number"));
        return {};
    }
    Ring all;
    for (std::size_t i = 0; i < items.size(); i += 2) {
        const std::optional<double> x = number_in(items[i], key);
        const std::optional<double> y = number_in(items[i + 1], key);
        if (!x || !y) return {};
        all.push_back({*x, *y});
    }
    return all;
}

std::optional<double> Properties::number(std::string_view key) const {
    const Value* value = section_.property(key);
    return value != nullptr ? number_in(*value, key) : std::nullopt;
}

std::optional<Vec2> Properties::vector(std::string_view key) const {
    const Value* value = section_.property(key);
    const Ring read = value != nullptr ? pairs(*value, key, 1) : Ring();
    if (read.empty()) return {};
    return read[0];
}

std::optional<Affine> Properties::transform(std::string_view key) const {
    const Value* value = section_.property(key);
    if (value == nullptr || value->constructor() != "Transform2D") return {};
    const Ring read = pairs(*value, key, 3);
    if (read.empty()) return {};
    return Affine{read[0], read[1], read[2]};
}

Ring Properties::points(std::string_view key) const {
    const Value* value = section_.property(key);
    if (value == nullptr) return {};
    if (!value->text.starts_with('[')) return pairs(*value, key, 0);
    Ring all;
    for (const Value& item : value->items()) {
        const Ring one = pairs(item, key, 1);
        if (one.empty()) return {};
        all.push_back(one[0]);
    }
    return all;
}

bool Properties::flag(std::string_view key) const {
    const Value* value = section_.property(key);
    if (value == nullptr || value->text == "false" || value->text == "0") return false;
    if (value->text == "true" || value->text == "1") return true;
    refuse(*value, key, "true or false");
    return false;
}

}  // namespace shapekit::godot
