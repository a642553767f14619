#include "formats/tiled/traits.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "base/words.h"
#include "formats/materials.h"

namespace shapekit::tiled {
namespace {

/// Keeps the names of deeply nested members from costing more than their text.
constexpr std::size_t longest_member_prefix = 256;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

std::optional<bool> truth_of(std::string_view value) {
    const std::string word = lower_case(value);
    if (is_among(word, {"true", "1", "yes"})) return true;
    if (is_among(word, {"false", "0", "no"})) return false;
    return {};
}

/// "physics.Is_Sensor" gives "issensor".
std::string physics_key(std::string_view name) {
    std::string key = lower_case(name);
    std::erase_if(key, [](char c) { return c == '_' || c == '-' || c == ' '; });
    const std::size_t dot = key.find('.');
    const bool is_member = dot != std::string::npos &&
                           is_among(key.substr(0, dot), {"physics", "body", "fixture", "material"});
    return is_member ? key.substr(dot + 1) : key;
}

/// Of a word such as "static", "DynamicBody" or "isKinematic".
std::optional<BodyType> body_type_of(std::string_view word) {
    if (word.starts_with("is")) word.remove_prefix(2);
    if (word.ends_with("body")) word.remove_suffix(4);
    if (word == "static") return BodyType::fixed;
    if (word == "kinematic") return BodyType::kinematic;
    if (word == "dynamic") return BodyType::dynamic;
    return {};
}

std::optional<double> Material::* quantity_of(std::string_view key) {
    if (key == "density") return &Material::density;
    if (key == "friction") return &Material::friction;
    if (is_among(key, {"restitution", "bounce", "bounciness", "elasticity"}))
        return &Material::restitution;
    return nullptr;
}

/// Sets what the property says, if it is about physics. Gives what its value should have been.
std::string_view apply_physics(std::string_view key, std::string_view value, Traits& traits) {
    if (const auto quantity = quantity_of(key)) {
        Material material = traits.material;
        material.*quantity = parse_number(value).value_or(-1);
        if (!is_valid(material))
            return quantity == &Material::restitution ? "from 0 to 1" : "a number, 0 or more";
        traits.material = material;
    } else if (is_among(key, {"sensor", "issensor", "istrigger"})) {
        if (!truth_of(value)) return "true or false";
        traits.material.sensor = truth_of(value);
    } else if (is_among(key, {"bodytype", "body", "type"})) {
        const std::optional<BodyType> type = body_type_of(physics_key(value));
        if (!type && key == "bodytype") return "static, kinematic or dynamic";
        if (type) traits.type = type;
    } else if (const std::optional<BodyType> type = body_type_of(key)) {
        const std::optional<bool> holds = truth_of(value);
        if (holds == true) traits.type = type;
        if (holds == false && !traits.type && type != BodyType::kinematic)
            traits.type = type == BodyType::fixed ? BodyType::dynamic : BodyType::fixed;
    }
    return {};
}

std::string help_among(std::string_view word, const std::set<std::string, std::less<>>& seen) {
    const std::vector<std::string_view> names(seen.begin(), seen.end());
    return names.empty() ? "the file has none" : suggestion(word, names);
}

}  // namespace

Traits Traits::within(const Traits& outer) const {
    Traits all = *this;
    if (class_name.empty()) all.class_name = outer.class_name;
    all.in_class = in_class || outer.in_class;
    all.in_layer = in_layer || outer.in_layer;
    all.properties.insert(outer.properties.begin(), outer.properties.end());
    if (!type) all.type = outer.type;
    all.material = inherited(material, outer.material);
    return all;
}

Traits Traits::over(const Traits& base) const {
    Traits all = within(base);
    if (!class_name.empty()) all.in_class = in_class;
    return all;
}

bool Selection::Wanted::matches(std::string_view seen) const {
    if (!value) return truth_of(seen) != false;
    if (*value == seen) return true;
    if (truth_of(seen).has_value() && truth_of(seen) == truth_of(*value)) return true;
    return parse_number(seen).has_value() && parse_number(seen) == parse_number(*value);
}

Selection::Selection(Importer& importer)
    : importer_(importer),
      layers_(importer.options().layers.begin(), importer.options().layers.end()),
      classes_(importer.options().classes.begin(), importer.options().classes.end()) {
    for (const std::string_view text : importer.options().properties) {
        const std::size_t equals = text.find('=');
        properties_.push_back({text.substr(0, equals), {}});
        if (equals != std::string_view::npos) properties_.back().value = text.substr(equals + 1);
    }
}

Traits Selection::read(const TiledElement& element, std::string_view class_name) {
    Traits traits;
    traits.class_name = class_name;
    traits.in_class = std::ranges::find(classes_, class_name) != classes_.end();
    if (!classes_.empty() && !class_name.empty()) seen_classes_.emplace(class_name);
    read_properties(element.child("properties"), traits);
    return traits;
}

void Selection::read_properties(const TiledElement& properties, Traits& traits,
                                const std::string& prefix) {
    if (prefix.size() > longest_member_prefix) return;
    const auto take = [&](std::string_view name, std::string_view value,
                          const TiledElement& members, Place place) {
        const std::string path = prefix + std::string(name);
        note(path, value, place, traits);
        if (members) read_properties(members, traits, path + '.');
    };
    for (const pugi::xml_node node : properties.xml().children("property")) {
        const TiledElement property = properties.at(node);
        const std::string_view value = property.text("value");
        take(property.text("name"), value.empty() ? node.child_value() : value,
             property.child("properties"), property.place());
    }
    const Node all = properties.json();
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Node name = all.is_map() ? all.key(i) : all.item(i)["name"];
        const Node value = all.is_map() ? all.item(i) : all.item(i)["value"];
        take(name.text(), value.text(), value.is_map() ? properties.at(value) : TiledElement(),
             properties.at(all.item(i)).place());
    }
}

void Selection::note(const std::string& name, std::string_view value, Place place, Traits& traits) {
    if (!properties_.empty()) seen_properties_.insert(name);
    if (const auto wanted = std::ranges::find(properties_, name, &Wanted::name);
        wanted != properties_.end()) {
        traits.properties[wanted->name] = value;
        seen_values_[wanted->name].emplace(value);
    }
    const std::string_view expected = apply_physics(physics_key(name), value, traits);
    if (expected.empty() || value.empty()) return;
    importer_.warn(Rule::bad_value, place,
                   fmt::format("the property {} is {}, and is left out", quote(name), quote(value)),
                   fmt::format("to be carried over it must be {}", expected));
}

bool Selection::names_layer(std::string_view name, const std::string& path) {
    if (layers_.empty()) return false;
    seen_layers_.emplace(name);
    seen_layers_.insert(path);
    return std::ranges::any_of(layers_, [&](auto layer) { return layer == name || layer == path; });
}

void Selection::drop_layers() {
    if (layers_.empty()) return;
    importer_.warn(Rule::unknown_name, {}, "only a map has layers, so none is selected by name");
    layers_.clear();
}

bool Selection::takes(const Traits& traits) const {
    const auto holds = [&](const Wanted& wanted) {
        const auto found = traits.properties.find(wanted.name);
        return found != traits.properties.end() && wanted.matches(found->second);
    };
    return (layers_.empty() || traits.in_layer) && (classes_.empty() || traits.in_class) &&
           (properties_.empty() || std::ranges::any_of(properties_, holds));
}

bool Selection::check_name(std::string_view kind, std::string_view name, const Names& seen) const {
    if (seen.contains(name)) return true;
    importer_.error(Rule::unknown_name, {}, fmt::format("there is no {} {}", kind, quote(name)),
                    help_among(name, seen));
    return false;
}

bool Selection::check_property(const Wanted& wanted) const {
    if (!check_name("property", wanted.name, seen_properties_)) return false;
    const Names& values = seen_values_.at(wanted.name);
    if (std::ranges::any_of(values, [&](const auto& seen) { return wanted.matches(seen); }))
        return true;
    const std::string_view value = wanted.value.value_or("true");
    importer_.error(Rule::unknown_name, {},
                    fmt::format("the property {} is never {}", quote(wanted.name), quote(value)),
                    help_among(value, values));
    return false;
}

bool Selection::check_names() const {
    bool known = true;
    for (const std::string_view name : layers_) known &= check_name("layer", name, seen_layers_);
    for (const std::string_view name : classes_) known &= check_name("class", name, seen_classes_);
    for (const Wanted& wanted : properties_) known &= check_property(wanted);
    return known;
}

}  // namespace shapekit::tiled
