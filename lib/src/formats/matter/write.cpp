#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "formats/materials.h"

// The JSON of PhysicsEditor's Matter exporter. It has no poses, so they go into the coordinates.

namespace shapekit {
namespace {

/// Matter divides by a mass, so it is not given a density of 0.
std::string matter_density(const Material& material, std::string_view after) {
    const double density = material.density.value_or(0);
    return density > 0 ? fmt::format("\"density\": {},{}", plain_number(density), after) : "";
}

std::string matter_vertices(std::vector<Vec2> vertices) {
    std::ranges::reverse(vertices);  // As PhysicsEditor winds them.
    return fmt::format(R"([{{"x": {}}}])", coordinates(vertices, R"(, "y": )", R"(}, {"x": )"));
}

/// A fixture from the shape `next` on: one circle, or a run of polygons of one material.
std::string matter_fixture(const AssetBody& body, const Affine& motion, std::size_t& next) {
    const Material material = material_of(body, next);
    // Matter adds up the masses of the parts, whatever density their body has.
    std::string text = fmt::format(R"(      {{"label": "", "isSensor": {}, {})",
                                   is_sensor_shape(body, next), matter_density(material, " "));
    const auto is_circle = [&] { return std::holds_alternative<Circle>(body.shapes[next]); };
    if (is_circle()) {
        const Piece circle = moved_piece(body.shapes[next++], motion);
        return text + fmt::format(R"("circle": {{"x": {}, "y": {}, "radius": {}}}}})",
                                  plain_number(circle.center.x), plain_number(circle.center.y),
                                  plain_number(circle.radius));
    }
    text += "\"vertices\": [";
    while (next < body.shapes.size() && !is_circle() && material_of(body, next) == material) {
        text += text.ends_with('[') ? "\n        " : ",\n        ";
        text += matter_vertices(moved_piece(body.shapes[next++], motion).vertices);
    }
    return text + "\n      ]}";
}

void add_matter_body(Written& written, const AssetBody& body, const std::string& key,
                     const Affine& motion) {
    const Material material = leading_material(body);
    std::string& out = written.content;
    out += fmt::format(
        ",\n  {}: {{\n    \"type\": \"fromPhysicsEditor\",\n    \"label\": {},\n"
        "    \"isStatic\": {},\n    {}",
        json_string(key), json_string(body.name),
        body.type.value_or(BodyType::dynamic) != BodyType::dynamic,
        matter_density(material, "\n    "));
    if (material.restitution)
        out += fmt::format("\"restitution\": {},\n    ", plain_number(*material.restitution));
    if (material.friction)
        out += fmt::format("\"friction\": {},\n    ", plain_number(*material.friction));
    out += "\"fixtures\": [";
    for (std::size_t next = 0; next < body.shapes.size();) {
        out += next == 0 ? "\n" : ",\n";
        out += matter_fixture(body, motion, next);
    }
    out += "\n    ]\n  }";
    if (body.type == BodyType::kinematic) count_loss(written, "kinematic body type");
    count_lost_surfaces(written, body, material);
}

}  // namespace

Result<Written> write_matter(const Asset& asset) {
    NameClaims keys;
    Written written{fmt::format("{{\n  \"{}\": \"Shape definitions written by shapekit\"",
                                keys.claim("generator_info"))};
    for (const AssetBody& body : asset.bodies)
        add_matter_body(written, body, keys.claim(body.name),
                        to_y_down(asset) * Affine::of(body.pose));
    written.content += "\n}\n";
    return written;
}

}  // namespace shapekit
