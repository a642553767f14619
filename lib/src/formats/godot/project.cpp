#include "formats/godot/project.h"

#include <fmt/core.h>

#include "formats/godot/properties.h"

namespace shapekit::godot {
namespace {

/// The sections that matter, each put together from all that have its name.
struct Settings {
    Section physics;
    Section layer_names;
};

Settings read_settings(Importer& importer) {
    const std::optional<ImportedFile> file = importer.find_upwards("project.godot");
    if (!file) return {};
    const Sections sections = parse_settings(*file);
    if (const std::optional<Flaw>& fault = sections.fault)
        importer.warn(Rule::unsupported, {file->id, fault->offset},
                      "the project's settings are read only up to here: " + fault->message,
                      "Godot's defaults stand for the rest, such as gravity");
    Settings settings;
    for (const Section& section : sections.all) {
        for (const auto& [key, value] : section.properties) {
            if (section.tag == "physics") settings.physics.properties[key] = value;
            if (section.tag == "layer_names") settings.layer_names.properties[key] = value;
        }
    }
    return settings;
}

}  // namespace

Project read_project(Importer& importer, bool is_godot_3) {
    const Settings settings = read_settings(importer);
    Project project;
    const Properties names(importer, settings.layer_names);
    for (std::size_t i = 0; i < project.layer_names.size(); ++i)
        project.layer_names.at(i) = names.string(fmt::format("2d_physics/layer_{}", i + 1));

    const Properties physics(importer, settings.physics);
    project.gravity = physics.number("2d/default_gravity").value_or(is_godot_3 ? 98 : 980) *
                      physics.vector("2d/default_gravity_vector").value_or(Vec2{0, 1});
    project.damping = physics.number("2d/default_linear_damp").value_or(project.damping);
    project.angular_damping =
        physics.number("2d/default_angular_damp").value_or(project.angular_damping);
    for (const char* key : {"common/physics_fps", "common/physics_ticks_per_second"})
        if (const auto rate = physics.integer(key, 1, 100'000))
            project.rate = static_cast<double>(*rate);
    return project;
}

}  // namespace shapekit::godot
