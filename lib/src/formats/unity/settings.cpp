#include "formats/unity/settings.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "base/function_ref.h"

namespace shapekit::unity {
namespace {

/// As the manual gives it under Collider2D.layerOverridePriority.
bool collide_in_unity(const Layers& a, const Layers& b) {
    const auto shuns = [](const Layers& one, const Layers& other) {
        return (one.extra & is_joined_to_ground) != 0 && (other.extra & is_ground) != 0;
    };
    if (shuns(a, b) || shuns(b, a)) return false;
    const bool a_wants = (a.collides_with & b.belongs_to) != 0;
    const bool b_wants = (b.collides_with & a.belongs_to) != 0;
    const auto rank = [](const Layers& layers) {
        return std::pair{layers.extra & overrides_matrix, static_cast<std::int32_t>(layers.extra)};
    };
    if (rank(a) == rank(b)) return a_wants && b_wants;
    return rank(a) > rank(b) ? a_wants : b_wants;
}

/// Calls `read` with the one object of an asset's file, if there is such a file.
void read_asset_file(Importer& importer, const std::optional<ImportedFile>& file,
                     FunctionRef<void(const Property&)> read) {
    if (!file) return;
    const std::vector<Block> blocks = blocks_of(importer, *file);
    if (!blocks.empty()) read({importer, {&blocks.front()}, blocks.front().root(importer).item(0)});
}

/// Each row is four bytes in hexadecimal, the lowest first.
bool parse_matrix(std::string_view digits, std::array<std::uint32_t, layer_count>& matrix) {
    if (digits.size() != 8 * layer_count) return false;
    matrix = {};
    for (std::size_t i = 0; i < 4 * layer_count; ++i) {
        const char* first = digits.data() + 2 * i;
        std::uint32_t byte = 0;
        if (std::from_chars(first, first + 2, byte, 16).ptr != first + 2) return false;
        matrix.at(i / 4) |= byte << (8 * (i % 4));
    }
    return true;
}

/// In seconds. Since Unity 6.1 it is a count of ticks.
double timestep_in(const Property& step) {
    if (!step["m_Count"]) return step.number(0.02);
    return step["m_Count"].number() * step["m_Rate"]["m_Denominator"].number(1) /
           step["m_Rate"]["m_Numerator"].number(1);
}

constexpr std::string_view material_type = "PhysicsMaterial2D";

Material material_in(Importer& importer, const Property& asset) {
    constexpr int mean = 1;
    constexpr int maximum = 4;
    if (asset["m_FrictionCombine"].integer(mean) != mean ||
        asset["m_BounceCombine"].integer(maximum) != maximum)
        importer.set_aside(
            "combine mode of a physics material", asset.place(), 1,
            "a pair has the geometric mean of its frictions, and its greater bounciness");
    return {.friction = asset["friction"].number(0.4), .restitution = asset["bounciness"].number()};
}

void report_lost_material(Importer& importer, Place place) {
    importer.warn(Rule::bad_value, place, "this names no physics material, so the default is used",
                  "assign the material again in Unity");
}

}  // namespace

Settings::Settings(Importer& importer, const Project& project)
    : importer_(importer), project_(project) {
    EngineRules rules{.gravity = Vec2{0, -9.81},
                      .rate = 50,
                      .material = {.friction = 0.4, .restitution = 0},
                      .motion = {.mass = 1, .angular_damping = 0.05},
                      .collide = collide_in_unity};
    matrix_.fill(0xffffffff);
    read_asset_file(importer, project.settings("Physics2DSettings.asset"),
                    [&](const Property& physics) { read_physics(physics, rules); });
    read_asset_file(importer, project.settings("TimeManager.asset"), [&](const Property& time) {
        // The file has 32-bit floats, and 0.02 of them is 0.0199999996.
        const double rate = std::round(1e3 / timestep_in(time["Fixed Timestep"])) / 1e3;
        if (rate > 0 && std::isfinite(rate)) rules.rate = rate;
    });
    read_asset_file(importer, project.settings("TagManager.asset"), [&](const Property& tags) {
        const std::vector<Property> names = tags["layers"].items();
        for (std::size_t i = 0; i < layer_count; ++i) {
            const std::string old_key = fmt::format("{} Layer {}", i < 8 ? "Builtin" : "User", i);
            layer_names_.at(i) = i < names.size() ? names[i].text() : tags[old_key].text();
        }
    });
    rules.layers = {1, matrix_[0]};
    importer.set_rules(rules);
}

void Settings::read_physics(const Property& physics, EngineRules& rules) {
    rules.gravity = physics["m_Gravity"].vec2({0, -9.81});
    default_material_ = material_asset(physics["m_DefaultMaterial"]).value_or(Material{});
    const Property matrix = physics["m_LayerCollisionMatrix"];
    if (matrix && !parse_matrix(matrix.text(), matrix_)) matrix.expected("256 hexadecimal digits");
    has_matrix_ = true;
    const Property threshold = physics.either("m_BounceThreshold", "m_VelocityThreshold");
    if (importer_.is_level() && threshold.number(1) != 1)
        importer_.set_aside("bounce threshold", threshold.place());
}

Layers Settings::layers(std::size_t layer) const {
    if (layer != 0 && !has_matrix_ && importer_.is_level())
        importer_.warn(Rule::missing_file, {},
                       "ProjectSettings/Physics2DSettings.asset was not found, so all layers "
                       "collide and gravity is Unity's default",
                       "read the file within its project's Assets folder");
    return {std::uint64_t{1} << layer, matrix_.at(layer)};
}

std::optional<Material> Settings::material(const Objects& objects, const Property& reference) {
    if (!reference.reference().guid.empty()) return material_asset(reference);
    const Object* object = objects.follow(reference);
    if (object == nullptr) return std::nullopt;
    if (object->type() == material_type) return material_in(importer_, objects.properties(*object));
    report_lost_material(importer_, reference.place());
    return std::nullopt;
}

std::optional<Material> Settings::material_asset(const Property& reference) {
    const auto [id, guid] = reference.reference();
    if (id == 0) return std::nullopt;
    const auto [entry, is_new] = materials_.try_emplace({std::string(guid), id});
    if (is_new) entry->second = read_material({id, guid}, reference.place());
    return entry->second;
}

/// It may be one of several objects in a prefab or an asset.
std::optional<Material> Settings::read_material(Reference reference, Place place) {
    std::optional<std::string> path = project_.find(reference.guid, AssetKind::text);
    if (!path) path = project_.find(reference.guid, AssetKind::imported);
    if (!path) {
        // Unity runs such a scene too.
        project_.report_missing("physics material", reference.guid, place, Severity::warning);
        return std::nullopt;
    }
    const std::optional<ImportedFile> file = project_.open(
        {.path = *path, .named_at = place, .what = "physics material", .help = restore_as_text});
    if (!file) return std::nullopt;
    const std::vector<Block> blocks = blocks_of(importer_, *file);
    for (const Block& block : blocks) {
        if (block.type() == material_type && (block.id == reference.id || blocks.size() == 1))
            return material_in(importer_, {importer_, {&block}, block.root(importer_).item(0)});
    }
    report_lost_material(importer_, place);
    return std::nullopt;
}

}  // namespace shapekit::unity
