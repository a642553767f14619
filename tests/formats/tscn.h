#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

// Writing small Godot scenes.

namespace shapekit::test {

/// Without a `type` it changes a node of an instance.
inline std::string tscn_node(std::string_view name, std::string_view type, std::string_view parent,
                             std::string_view properties = {}) {
    return fmt::format("[node name=\"{}\"{} parent=\"{}\"]\n{}\n", name,
                       type.empty() ? "" : fmt::format(" type=\"{}\"", type), parent, properties);
}

/// A rectangle from 0, 0 to 4, 2.
inline std::string tscn_slab(std::string_view parent, std::string_view properties = {}) {
    return tscn_node(
        "Slab", "CollisionPolygon2D", parent,
        fmt::format("polygon = PackedVector2Array(0, 0, 4, 0, 4, 2, 0, 2)\n{}", properties));
}

/// A child of the root, with that rectangle.
inline std::string tscn_body(std::string_view name, std::string_view type,
                             std::string_view properties = {}) {
    return tscn_node(name, type, ".", properties) + tscn_slab(name);
}

/// The resource with the id `id`, which is the file res://ID.tscn unless `path` is given.
inline std::string tscn_link(std::string_view id, std::string_view path = {}) {
    return fmt::format("[ext_resource path=\"res://{}\" id=\"{}\"]\n",
                       path.empty() ? fmt::format("{}.tscn", id) : std::string(path), id);
}

inline std::string tscn_instance(std::string_view name, std::string_view id,
                                 std::string_view properties = {}, std::string_view parent = ".") {
    return fmt::format("[node name=\"{}\" parent=\"{}\" instance=ExtResource(\"{}\")]\n{}\n", name,
                       parent, id, properties);
}

inline std::string tscn(std::string_view nodes, std::string_view resources = {}, int format = 3) {
    return fmt::format("[gd_scene format={}]\n{}\n[node name=\"Root\" type=\"Node2D\"]\n{}", format,
                       resources, nodes);
}

}  // namespace shapekit::test
