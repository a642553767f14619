#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "formats/export/balance.h"
#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "geometry/piece.h"

// The JSON of PhysicsEditor's Matter exporter. It has no poses, so they go into the coordinates.

namespace shapekit {
namespace {

std::string matter_vertices(const EngineBody& body, Ring vertices) {
    for (Vec2& vertex : vertices) vertex = body.to_world(vertex);
    std::ranges::reverse(vertices);  // As PhysicsEditor winds them.
    return fmt::format(R"([{{"x": {}}}])", coordinates(vertices, R"(, "y": )", R"(}, {"x": )"));
}

/// Matter adds up the masses of the parts, whatever density their body has. It divides by a mass,
/// so it is given no density of 0, and it weighs a circle as a polygon.
std::string matter_options(const EngineBody& body, const WeighedPart& weighed) {
    const Part& part = weighed.part;
    std::string text = fmt::format(R"("label": "", "isSensor": {}, )", part.surface.sensor);
    if (part.surface.density > 0)
        text += fmt::format(R"("density": {}, )", plain_number(part.surface.density));
    const double natural = part.is_round() ? 0 : part.surface.density * signed_area(part.points);
    if (std::abs(natural - weighed.mass) > 1e-9 * weighed.mass)
        text += fmt::format(R"("mass": {}, )", plain_number(weighed.mass));
    if (body.settings.fixed_rotation) text += R"("inertia": 1e30, )";
    return text;
}

/// Each is one circle, or a run of polygons that have the same options.
std::string matter_fixtures(const EngineBody& body, std::span<const WeighedPart> parts) {
    std::string text;
    for (auto next = parts.begin(); next != parts.end();) {
        const std::string options = matter_options(body, *next);
        text += fmt::format("{}\n      {{{}", text.empty() ? "" : ",", options);
        if (next->part.is_round()) {
            const Vec2 center = body.to_world(next->centroid);
            text += fmt::format(R"("circle": {{"x": {}, "y": {}, "radius": {}}}}})",
                                plain_number(center.x), plain_number(center.y),
                                plain_number(next++->part.radius()));
            continue;
        }
        text += "\"vertices\": [";
        while (next != parts.end() && !next->part.is_round() &&
               matter_options(body, *next) == options) {
            text += text.ends_with('[') ? "\n        " : ",\n        ";
            text += matter_vertices(body, next++->part.points);
        }
        text += "\n      ]}";
    }
    return text;
}

void lose_in_matter(const EngineBody& body, const PartSurface& main, Exported& out) {
    const BodySettings& own = body.settings;
    const BodySettings usual;
    for (const Part& part : body.parts) {
        const PartSurface& surface = part.surface;
        if (!surface.sensor &&
            (surface.friction != main.friction || surface.restitution != main.restitution))
            out.lose("shape material");
        if (surface.one_way != Vec2{}) out.lose("one-way side");
        if (surface.velocity != Vec2{}) out.lose("conveyor");
    }
    if (own.pose != Pose{})
        out.lose("pose", 1, "Phaser puts a body where it is told, so pass it the body's `place`");
    if (!body.is_dynamic() && !main.sensor &&
        (main.friction != usual.friction || main.restitution != usual.restitution))
        out.lose("static surface", 1,
                 "Matter resets a static body's `friction` and `restitution`, so set them again");
    if (own.type == BodyType::kinematic) out.lose("kinematic body type");
    if (own.velocity != Vec2{} || own.angular_velocity != 0) out.lose("starting speed");
    if (own.angular_damping != own.damping && !own.fixed_rotation)
        out.lose("angular damping value");
    if (own.gravity_scale != 1 && own.gravity_scale != 0) out.lose("gravity scale");
    if (own.inertia) out.lose("inertia value");
}

void add_matter_body(const EngineBody& body, const std::string& key, Exported& out) {
    const BodySettings& own = body.settings;
    const PartSurface main = leading_surface(body.parts);
    const std::vector<WeighedPart> parts = balanced_parts(body, without_capsules(body.parts));
    const Vec2 center = center_of(parts);
    const auto add = [&](std::string_view name, const auto& value) {
        out.content += fmt::format("    \"{}\": {},\n", name, value);
    };
    out.content += fmt::format(",\n  {}: {{\n", json_string(key));
    add("type", json_string("fromPhysicsEditor"));
    add("label", json_string(own.name));
    add("isStatic", !body.is_dynamic());
    // As `position`, Matter would take it, and put the body's hull out of place.
    add("place",
        fmt::format(R"({{"x": {}}})", coordinates(Ring{body.to_world(center)}, R"(, "y": )", "")));
    if (main.density > 0) add("density", plain_number(main.density));
    add("restitution", plain_number(main.restitution));
    add("friction", plain_number(main.friction));
    add("frictionAir", plain_number(1 - portable::exp(-own.damping / 60)));  // Lost in a step.
    if (own.gravity_scale == 0) add("ignoreGravity", true);
    add("collisionFilter", fmt::format(R"({{"group": {}, "category": {}, "mask": {}}})", body.group,
                                       own.filter.belongs_to, own.filter.collides_with));
    out.content += fmt::format("    \"fixtures\": [{}\n    ]\n  }}", matter_fixtures(body, parts));
    lose_in_matter(body, main, out);
    if (body.is_dynamic() && body.mass > 0 &&
        length(center - body.center) > 1e-3 * std::sqrt(body.inertia / body.mass))
        out.lose("mass centre");
}

}  // namespace

Result<void> write_matter(const Blueprint& level, Exported& out) {
    NameClaims keys;
    out.content = fmt::format("{{\n  \"{}\": \"Shape definitions written by shapekit\"",
                              keys.claim("generator_info"));
    for (const EngineBody& body : level.bodies)
        add_matter_body(body, keys.claim(body.settings.name), out);
    out.content += "\n}\n";
    out.lose("joint", level.joints.size());
    out.lose("collision exception", level.apart.size());
    out.lose("named point", level.points.size());
    lose_world_settings(level, {0, 1000}, 60, out);
    return {};
}

}  // namespace shapekit
