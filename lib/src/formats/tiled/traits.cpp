#include "formats/tiled/traits.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"

namespace shapekit::tiled {
namespace {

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
    all.physics = physics.within(outer.physics);
    return all;
}

Traits Traits::over(const Traits& base) const {
    Traits all = within(base);
    if (!class_name.empty()) all.in_class = in_class;
    if (class_name.empty()) all.class_defaults = base.class_defaults;
    all.member_defaults.insert(all.member_defaults.end(), base.member_defaults.begin(),
                               base.member_defaults.end());
    return all;
}

Traits Traits::completed() const {
    Traits all = *this;
    all.class_defaults = nullptr;
    all.member_defaults.clear();
    if (class_defaults != nullptr) all = all.within(*class_defaults);
    for (const Traits* defaults : member_defaults) all = all.within(*defaults);
    return all;
}

bool Selection::Wanted::matches(std::string_view seen) const {
    if (!value) return truth_of(seen) != false;
    if (*value == seen) return true;
    if (truth_of(seen).has_value() && truth_of(seen) == truth_of(*value)) return true;
    return parse_number(seen).has_value() && parse_number(seen) == parse_number(*value);
}

Selection::Selection(Importer& importer, std::string_view file)
    : importer_(importer),
      file_(file),
      layers_(importer, ImportOption::layer),
      classes_(importer, ImportOption::class_name),
      by_layer_(layers_.is_made()) {
    importer.use(ImportOption::property);
    for (const std::string_view text : importer.options().properties) {
        const std::size_t equals = text.find('=');
        properties_.push_back({text.substr(0, equals), {}});
        if (equals != std::string_view::npos) properties_.back().value = text.substr(equals + 1);
    }
}

const ClassLibrary& Selection::library() {
    return library_ ? *library_ : library_.emplace(importer_, file_);
}

const Traits* Selection::defaults_of(std::string_view class_name, std::string_view usage,
                                     const std::string& prefix, Place place) {
    if (class_name.empty()) return nullptr;
    const auto [entry, is_new] = defaults_.try_emplace({class_name, usage, prefix});
    auto& [members, traits] = entry->second;
    if (is_new) {
        members = library().defaults_of(class_name, usage);
        for (const auto& [name, value, type] : members)
            note(prefix + name, value, type, place, traits);
    }
    return members.empty() ? nullptr : &traits;
}

Traits Selection::read(const TiledElement& element, std::string_view class_name,
                       std::string_view usage) {
    Traits traits{.class_name = class_name,
                  .in_class = classes_.names({class_name}),
                  .class_defaults = defaults_of(class_name, usage, {}, element.place())};
    read_properties(element.child("properties"), traits);
    return traits;
}

CustomPhysics Selection::read_physics(const TiledElement& map) {
    Traits traits;
    traits.class_defaults = defaults_of(map.text("class"), "map", {}, map.place());
    read_properties(map.child("properties"), traits);
    return traits.completed().physics;
}

void Selection::read_properties(const TiledElement& properties, Traits& traits,
                                const std::string& prefix) {
    if (prefix.size() > longest_member_prefix) return;
    const auto take = [&](std::string_view name, std::string_view value, std::string_view type,
                          const TiledElement& members, Place place) {
        const std::string path = prefix + std::string(name);
        note(path, value, type, place, traits);
        if (members) read_properties(members, traits, path + '.');
        // Those of a member's members are among those of the whole.
        if (!prefix.empty() || type.empty()) return;
        if (const Traits* defaults = defaults_of(type, "property", path + '.', place))
            traits.member_defaults.push_back(defaults);
    };
    for (const pugi::xml_node node : properties.xml().children("property")) {
        const TiledElement property = properties.at(node);
        const std::string_view value = property.text("value");
        take(property.text("name"), value.empty() ? node.child_value() : value,
             property.text("propertytype"), property.child("properties"), property.place());
    }
    const Node all = properties.json();
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Node name = all.is_map() ? all.key(i) : all.item(i)["name"];
        const Node value = all.is_map() ? all.item(i) : all.item(i)["value"];
        take(name.text(), value.text(), all.item(i)["propertytype"].text(),
             value.is_map() ? properties.at(value) : TiledElement(),
             properties.at(all.item(i)).place());
    }
}

void Selection::note(const std::string& name, std::string_view value, std::string_view type,
                     Place place, Traits& traits) {
    if (!properties_.empty()) seen_properties_.insert(name);
    if (const auto wanted = std::ranges::find(properties_, name, &Wanted::name);
        wanted != properties_.end()) {
        traits.properties[wanted->name] = value;
        seen_values_[wanted->name].emplace(value);
    }
    traits.physics.read(importer_, name, type.empty() ? value : library().spelled(type, value),
                        place);
}

bool Selection::names_layer(std::string_view name, const std::string& path) {
    return layers_.names({name, path});
}

void Selection::drop_layers() {
    if (!by_layer_) return;
    importer_.warn(Rule::unknown_name, {}, "only a map has layers, so none is selected by name");
    by_layer_ = false;
}

bool Selection::takes(const Traits& traits) const {
    const auto holds = [&](const Wanted& wanted) {
        const auto found = traits.properties.find(wanted.name);
        return found != traits.properties.end() && wanted.matches(found->second);
    };
    return (!by_layer_ || traits.in_layer) && (!classes_.is_made() || traits.in_class) &&
           (properties_.empty() || std::ranges::any_of(properties_, holds));
}

bool Selection::check_property(const Wanted& wanted) const {
    if (!seen_properties_.contains(wanted.name)) {
        importer_.error(Rule::unknown_name, {}, "there is no property " + quote(wanted.name),
                        help_among(wanted.name, seen_properties_));
        return false;
    }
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
    bool known = !by_layer_ || layers_.check();
    known &= classes_.check();
    for (const Wanted& wanted : properties_) known &= check_property(wanted);
    return known;
}

}  // namespace shapekit::tiled
