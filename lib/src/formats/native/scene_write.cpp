#include <fmt/core.h>

#include <unordered_map>

#include "base/findings.h"
#include "base/limits.h"
#include "formats/export/exporting.h"
#include "formats/materials.h"
#include "formats/native/text.h"
#include "formats/native/tree.h"

namespace shapekit {
namespace {

/// Shapes of one body that have one material, as a scene's body must.
struct ScenePart {
    Material material;
    std::string text;  ///< The lines of a YAML block.
};

void add_line(ScenePart& part, const Shape& shape) {
    part.text += "      ";
    append_shape(part.text, shape);
    part.text += '\n';
}

/// A part for each material, in order of first use.
std::vector<ScenePart> parts_by_material(const AssetBody& body) {
    std::vector<ScenePart> parts;
    std::unordered_map<std::uint64_t, std::size_t> indices;
    for (std::size_t i = 0; i < body.shapes.size(); ++i) {
        const Material material = material_of(body, i);
        const auto [index, is_new] = indices.try_emplace(digest(material), parts.size());
        if (is_new) parts.push_back({material});
        add_line(parts[index->second], body.shapes[i]);
    }
    return parts;
}

/// A body that falls cannot be split, and a sensor among its shapes must not become solid.
ScenePart single_part(const AssetBody& body, Written& written) {
    ScenePart part{leading_material(body)};
    for (std::size_t i = 0; i < body.shapes.size(); ++i) {
        if (is_sensor_shape(body, i) != part.material.sensor.value_or(false)) {
            count_loss(written, "sensor shape");
            continue;
        }
        Material own = material_of(body, i);
        own.sensor = part.material.sensor;
        if (own != part.material) count_loss(written, "shape material");
        add_line(part, body.shapes[i]);
    }
    if (part.material.density == 0) count_loss(written, "density value");
    return part;
}

class SceneWriter {
public:
    explicit SceneWriter(const Asset& asset) : asset_(asset) {
        for (const AssetBody& body : asset.bodies) body_names_.claim(body.name);
    }

    Written write() && {
        for (const AssetBody& body : asset_.bodies) add_body(body);
        written_.content = fmt::format(
            "version: 1\n"
            "units_per_meter: 1  # for a scene in pixels, raise this and gravity alike\n"
            "gravity: [0, {}]\nshapes:{}\n{}bodies:{}\n{}",
            asset_.y_axis == YAxis::down ? 10 : -10, shapes_.empty() ? " {}" : "", shapes_,
            bodies_.empty() ? " []" : "", bodies_);
        return std::move(written_);
    }

private:
    void add_body(const AssetBody& body) {
        if (body.shapes.empty()) {
            count_loss(written_, "empty shape list");
        } else if (body.type == BodyType::dynamic) {
            add_part(body, body.name, single_part(body, written_));
        } else {
            const std::vector<ScenePart> parts = parts_by_material(body);
            for (std::size_t i = 0; i < parts.size(); ++i)
                add_part(body, i == 0 ? body.name : body_names_.claim(body.name), parts[i]);
        }
    }

    /// Writes the shapes under a new name, unless another body has the same.
    const std::string& shape_name(const std::string& body, const std::string& text) {
        const auto [entry, is_new] = names_by_text_.try_emplace(text);
        if (!is_new) return entry->second;
        entry->second = scalar_text(shape_names_.claim(identifier(body)), Spelling::yaml);
        shapes_ += fmt::format("  {}:\n", entry->second);
        if (asset_.y_axis == YAxis::down) shapes_ += "    y_axis: down\n";
        if (asset_.max_vertices != default_max_vertices)
            shapes_ += fmt::format("    max_vertices: {}\n", asset_.max_vertices);
        shapes_ += "    text: |\n" + text;
        return entry->second;
    }

    void add_part(const AssetBody& body, const std::string& name, const ScenePart& part) {
        const auto type = static_cast<std::size_t>(body.type.value_or(BodyType::fixed));
        bodies_ +=
            fmt::format("  - {{name: {}, shape: {}, type: {}", scalar_text(name, Spelling::yaml),
                        shape_name(name, part.text), body_type_words.at(type));
        const auto add = [&](std::string_view key, double value) {
            bodies_ += fmt::format(", {}: {}", key, scalar_text(value, Spelling::yaml));
        };
        if (body.pose.position != Vec2{})
            bodies_ += ", position: " + point_text(body.pose.position + Vec2{}, Spelling::yaml);
        if (body.pose.angle != 0) add("angle", body.pose.angle);
        const Material& material = part.material;
        if (material.density && *material.density > 0) add("density", *material.density);
        if (material.friction) add("friction", *material.friction);
        if (material.restitution) add("restitution", *material.restitution);
        if (material.one_way.value_or(Vec2{}) != Vec2{})
            bodies_ += ", one_way: " + point_text(*material.one_way, Spelling::yaml);
        if (material.surface_velocity)
            bodies_ +=
                ", surface_velocity: " + point_text(*material.surface_velocity, Spelling::yaml);
        bodies_ += material.sensor.value_or(false) ? ", sensor: true}\n" : "}\n";
    }

    const Asset& asset_;
    Written written_;
    std::string shapes_;
    std::string bodies_;
    NameClaims body_names_;
    NameClaims shape_names_;
    std::unordered_map<std::string, std::string> names_by_text_;
};

}  // namespace

Result<Written> write_scene(const Asset& asset) {
    Written written = SceneWriter(asset).write();
    if (written.content.size() <= limits::scene_bytes) return written;
    return failure(error_at(Rule::limit, {}, "the scene would pass the limit of 64 MiB",
                            "write a .shapeb, and name its bodies in a scene"));
}

}  // namespace shapekit
