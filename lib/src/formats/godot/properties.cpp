#include "formats/godot/properties.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "base/words.h"

namespace shapekit::godot {

const Value* Properties::find(std::string_view key) const {
    for (const Definition* each = &definition_; each != nullptr; each = each->base) {
        const Value* value = each->section != nullptr ? each->section->property(key) : nullptr;
        if (value != nullptr) return value->text == "null" ? nullptr : value;
    }
    return nullptr;
}

std::set<std::string_view> Properties::keys(std::string_view prefix) const {
    std::set<std::string_view> all;
    for (const Definition* each = &definition_; each != nullptr; each = each->base) {
        if (each->section == nullptr) continue;
        const Values& values = each->section->properties;
        for (auto at = values.lower_bound(prefix);
             at != values.end() && at->first.starts_with(prefix); ++at)
            all.insert(at->first);
    }
    return all;
}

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
    const Value* value = find(key);
    return value != nullptr ? number_in(*value, key) : std::nullopt;
}

std::optional<std::int64_t> Properties::integer(std::string_view key, std::int64_t least,
                                                std::int64_t most) const {
    const Value* value = find(key);
    if (value == nullptr) return {};
    const std::optional<std::int64_t> number = parse_integer(value->text);
    if (number && *number >= least && *number <= most) return number;
    refuse(*value, key, fmt::format("a whole number from {} to {}", least, most));
    return {};
}

int Properties::choice(std::string_view key, int count, int fallback) const {
    return static_cast<int>(integer(key, 0, count - 1).value_or(fallback));
}

std::uint32_t Properties::bits(std::string_view key) const {
    return static_cast<std::uint32_t>(integer(key, std::numeric_limits<std::int32_t>::min(),
                                              std::numeric_limits<std::uint32_t>::max())
                                          .value_or(1));
}

std::optional<Vec2> Properties::vector(std::string_view key) const {
    const Value* value = find(key);
    const Ring read = value != nullptr ? pairs(*value, key, 1) : Ring();
    if (read.empty()) return {};
    return read[0];
}

std::optional<Affine> Properties::transform(std::string_view key) const {
    const Value* value = find(key);
    if (value == nullptr || value->constructor() != "Transform2D") return {};
    const Ring read = pairs(*value, key, 3);
    if (read.empty()) return {};
    return Affine{read[0], read[1], read[2]};
}

Ring Properties::points(std::string_view key) const {
    const Value* value = find(key);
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

Vec2 Properties::size(std::string_view key) const {
    const Value* value = find(key);
    const Ring read = value != nullptr ? pairs(*value, key, 2) : Ring();
    return read.empty() ? Vec2{} : read[1];
}

bool Properties::flag(std::string_view key, bool fallback) const {
    const Value* value = find(key);
    if (value == nullptr) return fallback;
    if (value->text == "false" || value->text == "0") return false;
    if (value->text == "true" || value->text == "1") return true;
    refuse(*value, key, "true or false");
    return fallback;
}

std::string Properties::string(std::string_view key) const {
    const Value* value = find(key);
    if (value == nullptr) return {};
    if (value->constructor() != "NodePath") return value->string();
    const std::vector<Value> items = value->items();
    return items.empty() ? std::string() : items.front().string();
}

}  // namespace shapekit::godot
