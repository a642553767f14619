#include "formats/import/custom_physics.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include "base/limits.h"
#include "base/words.h"
#include "formats/materials.h"

namespace shapekit {

/// The y of a vector follows its x.
enum class CustomPhysics::Key : std::uint8_t {
    collides,
    mass,
    damping,
    angular_damping,
    gravity_scale,
    fixed_rotation,
    angular_velocity,
    velocity_x,
    velocity_y,
    surface_x,
    surface_y,
    category,
    mask,
    group,
    gravity_x,
    gravity_y,
    pixels_per_meter,
};

namespace {

using PhysicsKey = CustomPhysics::Key;

enum class ValueSyntax : std::uint8_t { truth, amount, number, whole, along_x, along_y };

struct CustomProperty {
    std::string_view name;
    PhysicsKey key;
    ValueSyntax spelling;  ///< The last two are "x,y", or one number for the part along that axis.
};

constexpr auto custom_properties = std::to_array<CustomProperty>({
    {"collides", PhysicsKey::collides, ValueSyntax::truth},
    {"collision", PhysicsKey::collides, ValueSyntax::truth},
    {"collidable", PhysicsKey::collides, ValueSyntax::truth},
    {"solid", PhysicsKey::collides, ValueSyntax::truth},
    {"mass", PhysicsKey::mass, ValueSyntax::amount},
    {"damping", PhysicsKey::damping, ValueSyntax::amount},
    {"lineardamping", PhysicsKey::damping, ValueSyntax::amount},
    {"angulardamping", PhysicsKey::angular_damping, ValueSyntax::amount},
    {"gravityscale", PhysicsKey::gravity_scale, ValueSyntax::number},
    {"fixedrotation", PhysicsKey::fixed_rotation, ValueSyntax::truth},
    {"angularvelocity", PhysicsKey::angular_velocity, ValueSyntax::number},
    {"velocity", PhysicsKey::velocity_x, ValueSyntax::along_x},
    {"linearvelocity", PhysicsKey::velocity_x, ValueSyntax::along_x},
    {"surfacevelocity", PhysicsKey::surface_x, ValueSyntax::along_x},
    {"categorybits", PhysicsKey::category, ValueSyntax::whole},
    {"maskbits", PhysicsKey::mask, ValueSyntax::whole},
    {"groupindex", PhysicsKey::group, ValueSyntax::whole},
    {"gravity", PhysicsKey::gravity_x, ValueSyntax::along_y},
    {"pixelspermeter", PhysicsKey::pixels_per_meter, ValueSyntax::amount},
    {"unitspermeter", PhysicsKey::pixels_per_meter, ValueSyntax::amount},
});

constexpr Vec2 up_the_screen{0, -1};

PhysicsKey y_of(PhysicsKey x) { return static_cast<PhysicsKey>(static_cast<int>(x) + 1); }

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// "physics.Is_Sensor" gives "issensor", and "body.velocity.x" "velocityx".
std::string physics_key(std::string_view name) {
    std::string key = lower_case(name);
    std::erase_if(key, [](char c) { return c == '_' || c == '-' || c == ' '; });
    std::string_view rest = key;
    for (auto dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
        if (!is_among(rest.substr(0, dot), {"physics", "body", "fixture", "material", "filter"}))
            break;
        rest.remove_prefix(dot + 1);
    }
    if (!rest.ends_with(".x") && !rest.ends_with(".y")) return std::string(rest);
    return std::string(rest.substr(0, rest.size() - 2)) + rest.back();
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

std::optional<double> bounded_number(std::string_view text) {
    const std::optional<double> number = parse_number(text);
    return number && std::abs(*number) <= limits::coordinate ? number : std::nullopt;
}

/// Of "x,y", with any brackets and spaces.
std::optional<Vec2> written_vector(std::string_view value) {
    std::string text(value);
    std::erase_if(text,
                  [](char c) { return std::string_view(" []()").find(c) != std::string::npos; });
    const std::size_t comma = text.find(',');
    if (comma == std::string::npos) return {};
    const std::optional<double> x = bounded_number(text.substr(0, comma));
    const std::optional<double> y = bounded_number(text.substr(comma + 1));
    return x && y ? std::optional{Vec2{*x, *y}} : std::nullopt;
}

std::optional<Vec2> solid_side(std::string_view value) {
    const std::string word = lower_case(value);
    if (truth_of(word) == true || is_among(word, {"up", "top"})) return up_the_screen;
    if (truth_of(word) == false || word == "none") return Vec2{};
    if (is_among(word, {"down", "bottom"})) return Vec2{0, 1};
    if (word == "left") return Vec2{-1, 0};
    return word == "right" ? Vec2{1, 0} : written_vector(word);
}

// Each `apply` function sets what a property says, or else gives what its value should have been.

std::string_view apply_scalar(PhysicsKey key, ValueSyntax spelling, std::string_view value,
                              CustomPhysics& physics) {
    std::optional<double> number = bounded_number(value);
    if (spelling == ValueSyntax::truth) {
        number = truth_of(value);
        // It is a hint alone, and games give it many other values.
        if (!number) return key == PhysicsKey::collides ? "" : "true or false";
    } else if (spelling == ValueSyntax::whole) {
        const std::optional<std::int64_t> whole = parse_integer(value);
        if (!whole || *whole < INT32_MIN || *whole > std::int64_t{UINT32_MAX})
            return "a whole number of 32 bits";
        number = static_cast<double>(*whole);
    } else if (!number || (spelling == ValueSyntax::amount && *number < 0)) {
        return spelling == ValueSyntax::amount ? "a number, 0 or more" : "a number";
    }
    physics.numbers[key] = *number;
    return {};
}

std::string_view apply_listed(std::string_view key, std::string_view value,
                              CustomPhysics& physics) {
    for (const auto& [name, first, spelling] : custom_properties) {
        if (!key.starts_with(name)) continue;
        const std::string_view axis = key.substr(name.size());
        if (spelling < ValueSyntax::along_x) {
            if (axis.empty()) return apply_scalar(first, spelling, value, physics);
        } else if (axis == "x" || axis == "y") {
            return apply_scalar(axis == "x" ? first : y_of(first), ValueSyntax::number, value,
                                physics);
        } else if (axis.empty()) {
            std::optional<Vec2> vector = written_vector(value);
            if (const std::optional<double> part = bounded_number(value))
                vector = spelling == ValueSyntax::along_x ? Vec2{*part, 0} : Vec2{0, *part};
            if (!vector) return "a number, or x,y";
            physics.numbers[first] = vector->x;
            physics.numbers[y_of(first)] = vector->y;
        }
    }
    return {};
}

std::string_view apply_type(std::string_view key, std::string_view value, CustomPhysics& physics) {
    if (is_among(key, {"bodytype", "body", "type"})) {
        const std::optional<BodyType> type = body_type_of(physics_key(value));
        if (!type && key == "bodytype") return "static, kinematic or dynamic";
        if (type) physics.type = type;
    } else if (const std::optional<BodyType> type = body_type_of(key)) {
        const std::optional<bool> holds = truth_of(value);
        if (holds == true) physics.type = type;
        if (holds == false && !physics.type && type != BodyType::kinematic)
            physics.type = type == BodyType::fixed ? BodyType::dynamic : BodyType::fixed;
    }
    return {};
}

std::string_view apply_physics(std::string_view key, std::string_view value,
                               CustomPhysics& physics) {
    if (const auto quantity = quantity_of(key)) {
        Material material = physics.material;
        material.*quantity = parse_number(value).value_or(-1);
        if (!is_valid(material))
            return quantity == &Material::restitution ? "from 0 to 1" : "a number, 0 or more";
        physics.material = material;
    } else if (is_among(key, {"sensor", "issensor", "istrigger"})) {
        if (!truth_of(value)) return "true or false";
        physics.material.sensor = truth_of(value);
    } else if (is_among(key, {"oneway", "isoneway", "onewayplatform", "onewaycollision"})) {
        if (!solid_side(value)) return "true, false, up, down, left, right or x,y";
        physics.material.one_way = solid_side(value);
    } else if (const std::string_view expected = apply_type(key, value, physics);
               !expected.empty()) {
        return expected;
    }
    return apply_listed(key, value, physics);
}

double number_or(const CustomPhysics& physics, PhysicsKey key, double fallback) {
    const auto found = physics.numbers.find(key);
    return found == physics.numbers.end() ? fallback : found->second;
}

std::optional<Vec2> vector_at(const CustomPhysics& physics, PhysicsKey x) {
    if (!physics.numbers.contains(x) && !physics.numbers.contains(y_of(x))) return {};
    return Vec2{number_or(physics, x, 0), number_or(physics, y_of(x), 0)};
}

}  // namespace

std::optional<bool> truth_of(std::string_view value) {
    const std::string word = lower_case(value);
    if (is_among(word, {"true", "1", "yes"})) return true;
    if (is_among(word, {"false", "0", "no"})) return false;
    return {};
}

bool is_named_one_way(std::string_view name) { return physics_key(name).starts_with("oneway"); }

void CustomPhysics::read(Importer& importer, std::string_view name, std::string_view value,
                         Place place) {
    const std::string_view expected = apply_physics(physics_key(name), value, *this);
    if (const auto surface = vector_at(*this, Key::surface_x)) material.surface_velocity = surface;
    if (expected.empty() || value.empty()) return;
    importer.warn(Rule::bad_value, place,
                  fmt::format("the property {} is {}, and is left out", quote(name), quote(value)),
                  fmt::format("to be carried over it must be {}", expected));
}

CustomPhysics CustomPhysics::within(const CustomPhysics& outer) const {
    CustomPhysics all{inherited(material, outer.material), type ? type : outer.type, numbers};
    all.numbers.insert(outer.numbers.begin(), outer.numbers.end());
    if (const auto surface = vector_at(all, Key::surface_x))
        all.material.surface_velocity = surface;
    return all;
}

bool CustomPhysics::implies_collision() const {
    return number_or(*this, Key::collides, type || material != Material{} ? 1 : 0) != 0;
}

std::optional<Layers> CustomPhysics::layers() const {
    if (std::ranges::none_of(std::array{Key::category, Key::mask, Key::group},
                             [&](Key key) { return numbers.contains(key); }))
        return {};
    const auto bits = [&](Key key, double fallback) {
        return static_cast<std::uint32_t>(
            static_cast<std::int64_t>(number_or(*this, key, fallback)));
    };
    return Layers{bits(Key::category, 1), bits(Key::mask, -1),
                  static_cast<std::int32_t>(bits(Key::group, 0))};
}

BodyHead CustomPhysics::head(std::string name, Pose pose, std::optional<BodyType> fallback,
                             Place place) const {
    BodyHead head{.name = std::move(name),
                  .pose = pose,
                  .type = type ? type : fallback,
                  .material = material,
                  .place = place,
                  .layers = layers()};
    if (head.type == BodyType::fixed) return head;
    head.motion = {.velocity = vector_at(*this, Key::velocity_x).value_or(Vec2{}),
                   .angular_velocity = number_or(*this, Key::angular_velocity, 0),
                   .damping = number_or(*this, Key::damping, 0),
                   .angular_damping = number_or(*this, Key::angular_damping, 0),
                   .gravity_scale = number_or(*this, Key::gravity_scale, 1),
                   .fixed_rotation = number_or(*this, Key::fixed_rotation, 0) != 0};
    // 0 is what an editor gives a number that nobody has set.
    if (const double mass = number_or(*this, Key::mass, 0); mass > 0) head.motion.mass = mass;
    return head;
}

EngineRules CustomPhysics::rules(double cell) const {
    const double pixels = number_or(*this, Key::pixels_per_meter, 0);
    return {.gravity = vector_at(*this, Key::gravity_x),
            .units_per_meter = pixels > 0 ? pixels : cell,
            .material = {material.density, material.friction, material.restitution},
            .layers = {1, UINT32_MAX}};
}

void adopt_rules(Importer& importer, const EngineRules& rules, bool is_first, Place place) {
    if (is_first) importer.set_rules(rules);
    const EngineRules& first = importer.rules();
    if (importer.is_level() && (rules.gravity != first.gravity || rules.material != first.material))
        importer.set_aside("gravity or surface of a later map or level", place, 1,
                           "those of the first hold for all; take this one by itself");
}

}  // namespace shapekit
