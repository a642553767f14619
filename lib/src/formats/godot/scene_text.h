#pragma once

#include <shapekit/vec2.h>

#include <string>
#include <string_view>
#include <unordered_map>

#include "formats/export/blueprint.h"
#include "formats/name_claims.h"

// Writing a Godot 4 scene.

namespace shapekit::godot {

class SceneText {
public:
    /// A name for a child of the root: without what Godot forbids, and unlike the others.
    std::string claim_name(std::string_view name);

    void add_node(std::string_view name, std::string_view type, std::string_view parent,
                  const Pose& pose = {});

    /// These set a property of the last node.
    void set_text(std::string_view key, std::string_view value);
    void set(std::string_view key, double value);
    void set(std::string_view key, Vec2 value);

    /// What refers to the resource, which is written once however many nodes use it.
    const std::string& resource(std::string_view type, const std::string& properties);

    std::string finish() const;

private:
    std::string resources_;
    std::string nodes_;
    NameClaims names_;
    std::unordered_map<std::string, std::string> references_;  ///< By type and properties.
};

std::string vector_text(Vec2 vector);

/// `nodes` has the name of each body's node; empty for an area, which no joint can hold.
void write_joints(const Blueprint& level, std::span<const std::string> nodes, SceneText& scene,
                  Exported& out);

}  // namespace shapekit::godot
