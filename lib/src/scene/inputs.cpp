#include "scene/reading.h"

#include "base/findings.h"
#include "formats/native/tree.h"

namespace shapekit {
namespace {

template <class T>
void add_optional(Digest& digest, const std::optional<T>& value) {
    if constexpr (std::is_enum_v<T>) {
        digest.add(value ? static_cast<std::uint64_t>(*value) + 1 : 0);
    } else if (value) {
        digest.add(static_cast<double>(*value));
    } else {
        digest.add("unset");
    }
}

void add_material(Digest& digest, const Material& material) {
    add_optional(digest, material.density);
    add_optional(digest, material.friction);
    add_optional(digest, material.restitution);
    add_optional(digest, material.sensor);
    if (const auto side = material.one_way) digest.add("one_way").add(side->x).add(side->y);
    if (const auto velocity = material.surface_velocity)
        digest.add("surface_velocity").add(velocity->x).add(velocity->y);
}

void add_loaded_body(Digest& digest, const LoadedBody& body) {
    for (const Piece& piece : body.compound.pieces()) {
        digest.add_items(std::span{piece.vertices}).add(std::uint64_t{piece.shape});
        digest.add(piece.center.x).add(piece.center.y).add(piece.radius);
    }
    digest.add(body.pose.position.x).add(body.pose.position.y).add(body.pose.angle);
    add_optional(digest, body.type);
    add_material(digest, body.material);
    for (const Material& material : body.shape_materials) add_material(digest, material);
}

void add_check_options(Digest& digest, const CheckOptions& check) {
    add_optional(digest, check.y_axis);
    add_optional(digest, check.max_vertices);
    digest.add(static_cast<std::uint64_t>(check.target)).add(check.target_scale);
    for (const auto& [rule, severity] : check.severities)
        digest.add(name(rule)).add(name(severity));
}

}  // namespace

void add_inputs(Digest& digest, SceneReading& reading) {
    add_check_options(digest, reading.references.check());

    // A sum, since the order of real paths depends on where each machine mounts them.
    std::uint64_t files = 0;
    for (const auto& [real_path, file] : reading.references.files()) {
        if (file->bytes) files += Digest().add(file->path).add(*file->bytes).value();
    }
    digest.add(files);

    // A format may open further files, such as tilesets. They show in what came of them.
    for (const std::string_view shape : reading.shapes.names) {
        if (const LoadedBody* body = reading.shapes.values.at(shape))
            add_loaded_body(digest, *body);
    }
    for (const SceneLevel& each : reading.levels) digest.add(scene_text(*each.level));
    for (const Finding& finding : reading.take_findings())
        digest.add(to_string(finding.location)).add(finding.message);
}

}  // namespace shapekit
