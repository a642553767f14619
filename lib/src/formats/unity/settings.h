#pragma once

#include <array>
#include <map>
#include <string>

#include "formats/unity/prefabs.h"

namespace shapekit::unity {

inline constexpr std::size_t layer_count = 32;

// What `Layers::extra` holds, above a collider's `m_LayerOverridePriority` in its low 32 bits.
inline constexpr std::uint64_t overrides_matrix = std::uint64_t{1} << 32;
/// Colliders without a Rigidbody2D are all on one body, which is also the world of a joint. So a
/// joint to the world that does not enable collision keeps its body from meeting any of them.
inline constexpr std::uint64_t is_ground = std::uint64_t{1} << 33;
inline constexpr std::uint64_t is_joined_to_ground = std::uint64_t{1} << 34;

/// A project's physics settings and materials, or Unity's defaults.
class Settings {
public:
    /// Gives the importer its `EngineRules`.
    Settings(Importer& importer, const Project& project);

    /// Layer n, with its row of the collision matrix.
    Layers layers(std::size_t layer) const;
    std::string_view layer_name(std::size_t layer) const { return layer_names_.at(layer); }

    /// The friction and restitution of the PhysicsMaterial2D that is named, if there is one.
    std::optional<Material> material(const Objects& objects, const Property& reference);
    const Material& default_material() const { return default_material_; }

private:
    void read_physics(const Property& physics, EngineRules& rules);
    std::optional<Material> material_asset(const Property& reference);
    std::optional<Material> read_material(Reference reference, Place place);

    Importer& importer_;
    const Project& project_;
    std::array<std::uint32_t, layer_count> matrix_{};
    bool has_matrix_ = false;
    std::array<std::string, layer_count> layer_names_{"Default", "TransparentFX", "Ignore Raycast",
                                                      "",        "Water",         "UI"};
    Material default_material_;
    std::map<std::pair<std::string, std::int64_t>, std::optional<Material>> materials_;
};

}  // namespace shapekit::unity
