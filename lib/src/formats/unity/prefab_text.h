#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "formats/export/blueprint.h"

// Writing a prefab, in the YAML of Unity 2022.

namespace shapekit::unity {

/// A class of Unity's, with the number that its files know it by.
struct UnityClass {
    int id = 0;
    std::string_view name;
};

/// The lines of an object's properties.
class PropertyLines {
public:
    PropertyLines& add_text(std::string_view key, std::string_view text);
    PropertyLines& add(std::string_view key, double value);
    PropertyLines& add(std::string_view key, Vec2 value);
    PropertyLines& add_flag(std::string_view key, bool value) {
        return add_text(key, value ? "1" : "0");
    }
    PropertyLines& add_reference(std::string_view key, std::int64_t id);
    PropertyLines& add_map(std::string_view key, const PropertyLines& inner);
    PropertyLines& add_mask(std::string_view key, std::uint32_t bits);

    /// As they are, each ending in a line feed.
    PropertyLines& add_lines(std::string_view lines);

    const std::string& text() const { return text_; }

private:
    std::string text_;
};

std::string point_text(Vec2 point);

class PrefabText {
public:
    /// A game object, numbered from the root's 0.
    using Node = std::size_t;

    explicit PrefabText(const std::string& name) { nodes_.push_back({name}); }

    Node add_node(Node parent, std::string name, const Pose& pose = {}, std::size_t layer = 0);

    /// These give the object's id.
    std::int64_t add_component(Node node, UnityClass type, const PropertyLines& fields);
    std::int64_t add_asset(UnityClass type, const PropertyLines& fields);

    std::string finish() const;

private:
    struct Entry {
        std::string name;
        Pose pose;
        std::size_t layer = 0;
        Node parent = 0;
        std::vector<Node> children;
        std::vector<std::int64_t> components;
    };

    std::string node_text(Node node) const;

    std::deque<Entry> nodes_;
    std::string others_;
    std::int64_t other_count_ = 0;
};

/// Adds the joint to its first body.
void write_joint(const Blueprint& level, const JointSettings& joint, PrefabText::Node a,
                 std::int64_t rigidbody_b, PrefabText& prefab, Exported& out);

}  // namespace shapekit::unity
