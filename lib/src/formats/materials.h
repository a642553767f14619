#pragma once

#include <shapekit/asset.h>

#include <cstdint>

// What formats share about a body besides its shapes.

namespace shapekit {

/// The latest `Asset::version`.
inline constexpr int latest_asset_version = 2;

/// Density and friction are 0 or more, restitution from 0 to 1, and vectors within coordinates.
bool is_valid(const Material& material);

/// Within the limit on coordinates.
bool is_valid(const Pose& pose);

/// Equal for equal materials.
std::uint64_t digest(const Material& material);

/// `own`, with `outer`'s values for those that it does not set.
Material inherited(Material own, const Material& outer);

/// The material of one of a body's shapes: its own values, and else the body's.
Material material_of(const AssetBody& body, std::size_t shape);

/// Calls `visit` with the body's material, and then with each of its shapes'.
void for_each_material(auto& body, const auto& visit) {
    visit(body.material);
    for (auto& material : body.shape_materials) visit(material);
}

/// Whether it has a key that version 1 of assets lacks.
inline bool needs_version_2(const Material& material) {
    return material.one_way || material.surface_velocity;
}

/// The material of a shape that is turned about the origin.
Material turned(Material material, double angle);

/// The material of a shape whose lengths are multiplied by `scale`, and whose y may be negated.
Material scaled(Material material, double scale, bool flip);

}  // namespace shapekit
