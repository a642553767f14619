#pragma once

#include <shapekit/scene.h>

#include <array>
#include <string_view>
#include <vector>

#include "draw/markings.h"
#include "draw/picture.h"

// A scene's bodies and contacts, as pictures and the playback page both show them.

namespace shapekit::draw {

/// Indexes `body_styles`. In the side view, later ones are drawn over earlier ones.
enum class StyleId : std::uint8_t { terrain, fixed, kinematic, dynamic, asleep, player, sensor };

struct BodyStyle {
    std::string_view name;
    PaintStyle paint;
};

/// They differ in hatching, line or lightness, as well as in hue.
inline constexpr std::array<BodyStyle, 7> body_styles{{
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

constexpr const BodyStyle& style_of(StyleId style) {
    return body_styles.at(static_cast<std::size_t>(style));
}

/// What is needed to draw a body, besides its state.
struct DrawnBody {
    Compound shape;
    StyleId style = StyleId::dynamic;          ///< While it is awake.
    bool moves = false;                        ///< Not static.
    double height = 0;                         ///< In the map view.
    std::shared_ptr<const Markings> markings;  ///< Null for most.
    std::vector<Vec2> route;                   ///< Of its path, in the world.
};

/// In the order of the scene's bodies.
std::vector<DrawnBody> drawn_bodies(const Scene& scene);

/// One point and normal for a pair that touches.
struct ContactMarker {
    Vec2 point;
    Vec2 normal;  ///< Unit; zero for a sensor's, and for one that points out of the map view.
    bool begins = false;
};

/// Those of the last step of a world that gives persist events. Before the first step, the
/// contacts that `shapekit collide` finds in the scene.
std::vector<ContactMarker> contacts_of(const Scene& scene, const World& world);

ContactMarker contact_of(const Event& event);

}  // namespace shapekit::draw
