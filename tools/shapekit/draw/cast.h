#pragma once

#include <shapekit/scene.h>

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "draw/panel.h"

// How a scene looks, in a still picture and on the playback page alike.

namespace shapekit::tool::draw {

/// In the order of drawing.
enum class Look : std::uint8_t { terrain, fixed, kinematic, dynamic, asleep, player, sensor };

struct Costume {
    std::string_view name;
    Paint paint;
};

/// For each `Look`. They differ in hatching, line or lightness, as well as in hue.
inline constexpr std::array<Costume, 7> costumes{{
    {"terrain", {rgb(0xe9dfc7), rgb(0x7a6a45), 1.6}},
    {"static", {rgb(0xe3e7eb), colors::muted, 1.1, 0, colors::muted.faded(0.4F)}},
    {"kinematic", {rgb(0xa6ddce), rgb(0x00664a), 2.6}},
    {"dynamic", {rgb(0x7cc4ee), rgb(0x004a75), 1.1}},
    {"asleep", {rgb(0xeaf4fb), rgb(0x6b93ad), 1}},
    {"player", {rgb(0xf2bd4b), colors::ink, 1.5}},
    {"sensor", {colors::purple.faded(0.16F), rgb(0x9c3f73), 1.4, 4}},
}};

inline constexpr Color particle_color = rgb(0x3b2a63);
inline constexpr Color contact_color = colors::vermilion;
inline constexpr Color level_ground = rgb(0xf8f5ec);

constexpr const Costume& costume_of(Look look) {
    return costumes.at(static_cast<std::size_t>(look));
}

struct Actor {
    Compound shape;
    Look look = Look::dynamic;  ///< While it is awake.
    bool moves = false;
    double height = 0;
};

/// In the order of the scene's bodies.
std::vector<Actor> cast_of(const Scene& scene);

/// The outline of the solid ground of the side view; empty if there is none.
std::vector<Vec2> terrain_outline(const WorldSettings& settings);

/// The ground of the map view, shaded and with contour lines.
struct Relief {
    Backdrop backdrop;
    double interval = 0;  ///< The height from one contour to the next.
};

/// Nothing if the ground is level.
std::optional<Relief> relief_of(const HeightMap& map, YAxis y_axis);

/// Finds the part of the world that is worth showing: where things move, with the ground and the
/// static bodies around them, but not what has fallen far out of the level.
class Framing {
public:
    /// `world` has not been stepped. `cast` must outlive this.
    Framing(const Scene& scene, const std::vector<Actor>& cast, const World& world);

    void include(const World& world, std::span<const Particle> particles);

    Bounds bounds() const;

private:
    const std::vector<Actor>* cast_;
    Bounds scenery_;
    Bounds action_;
    Bounds reach_;        ///< What leaves it is not followed.
    double largest_ = 0;  ///< The span of the largest body that moves.
    bool has_scenery_ = false;
};

}  // namespace shapekit::tool::draw
