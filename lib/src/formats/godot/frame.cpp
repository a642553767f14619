#include "formats/godot/frame.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "geometry/elementary.h"

namespace shapekit::godot {
namespace {

double rotation_of(const Properties& node) {
    const double degrees =
        node.number("rotation_degrees").value_or(node.number("rect_rotation").value_or(0));
    return node.number("rotation").value_or(degrees / 180 * std::numbers::pi);
}

/// Godot 3's name for a property comes second.
template <class T>
T either(std::optional<T> first, std::optional<T> second, T fallback) {
    return first.value_or(second.value_or(fallback));
}

}  // namespace

Affine Frame::whole() const { return Affine::of(pose) * stretch; }

Frame operator*(const Frame& outer, const Frame& inner) {
    const Vec2 position = outer.whole()(inner.pose.position);
    const Affine& stretch = outer.stretch;
    if (stretch.y == Vec2{-stretch.x.y, stretch.x.x})
        return {{position, outer.pose.angle + inner.pose.angle}, stretch * inner.stretch};
    if (stretch.y == Vec2{stretch.x.y, -stretch.x.x})
        return {{position, outer.pose.angle - inner.pose.angle}, stretch * inner.stretch};
    return {{position, outer.pose.angle},
            stretch * Affine::rotation(inner.pose.angle) * inner.stretch};
}

bool is_canvas_item(std::string_view type) {
    constexpr auto others = std::to_array<std::string_view>(
        {"Node", "CanvasLayer", "ParallaxBackground", "Viewport", "SubViewport", "Window", "Timer",
         "Tween", "AnimationPlayer", "AnimationTree", "AudioStreamPlayer", "HTTPRequest",
         "MultiplayerSpawner", "MultiplayerSynchronizer", "NavigationAgent2D", "ResourcePreloader",
         "WorldEnvironment"});
    return !is_spatial(type) && std::ranges::find(others, type) == others.end();
}

bool is_spatial(std::string_view type) {
    constexpr auto of_godot_3 = std::to_array<std::string_view>(
        {"Spatial", "Area", "StaticBody", "RigidBody", "KinematicBody", "VehicleBody",
         "VehicleWheel", "PhysicalBone", "CollisionShape", "CollisionPolygon", "MeshInstance",
         "Skeleton", "BoneAttachment", "Camera", "Navigation", "GridMap"});
    return type.ends_with("3D") || std::ranges::find(of_godot_3, type) != of_godot_3.end();
}

Frame frame_of(const Properties& node) {
    if (const std::optional<Affine> whole = node.transform("transform")) {
        const double angle = portable::atan2(whole->x.y, whole->x.x);
        return {{whole->offset, angle}, Affine::rotation(-angle) * Affine{whole->x, whole->y}};
    }
    const Vec2 scale = either(node.vector("scale"), node.vector("rect_scale"), {1, 1});
    const double skew = node.number("skew").value_or(0);
    Frame frame{{{}, rotation_of(node)},
                {{scale.x, 0}, Vec2{0 - portable::sin(skew), portable::cos(skew)} * scale.y}};

    // A control is placed by its edges, and turned and scaled about a pivot.
    const Vec2 corner{either(node.number("offset_left"), node.number("margin_left"), 0.0),
                      either(node.number("offset_top"), node.number("margin_top"), 0.0)};
    const Vec2 pivot = either(node.vector("pivot_offset"), node.vector("rect_pivot_offset"), {});
    frame.pose.position = node.vector("position").value_or(corner) + (pivot - frame.whole()(pivot));
    return frame;
}

}  // namespace shapekit::godot
