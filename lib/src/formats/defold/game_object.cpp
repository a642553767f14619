#include "formats/defold/game_object.h"

#include <fmt/core.h>

#include <array>

#include "base/words.h"
#include "geometry/elementary.h"

namespace shapekit::defold {
namespace {

enum ShapeType : std::uint8_t { sphere, box, capsule, hull, mesh };

std::vector<double> numbers_in(Field message) {
    std::vector<double> numbers;
    for (const Field number : message.all("data")) numbers.push_back(number.number());
    return numbers;
}

void add_shape(Importer& importer, Field shape, std::span<const double> data,
               std::vector<Figure>& figures) {
    constexpr auto names =
        std::to_array<std::string_view>({"SPHERE", "BOX", "CAPSULE", "HULL", "MESH"});
    const std::size_t type = shape["shape_type"].choice("TYPE_", names);
    if (type == capsule || type == mesh) {
        importer.leave_out(fmt::format("{} shape", lower_case(names.at(type))), shape.place(), 1,
                           "Defold has it in 3D only");
        return;
    }
    if (type == hull ? data.empty() || data.size() % 3 != 0 : data.size() < (type == box ? 2 : 1)) {
        importer.error(Rule::bad_value, shape.place(),
                       fmt::format("this shape has {} of data", counted(data.size(), "number")),
                       "a sphere takes a radius, a box three half sizes, and a hull x, y and z for "
                       "each corner");
        return;
    }
    if (!importer.may_unpack(8 * data.size(), shape.place())) return;
    const Affine pose = pose_in(shape).flat();
    const std::string id = shape["id"].text();
    Figure figure{Ellipse{{}, {data[0], data[0]}},
                  Affine::of({pose.offset, portable::atan2(pose.x.y, pose.x.x)}),
                  {},
                  shape.place(),
                  id.empty() ? "" : "shape " + quote(id)};
    if (type == box) figure.form = Rectangle{{}, {2 * data[0], 2 * data[1]}};
    if (type == hull) {
        Ring ring;
        for (std::size_t i = 0; i < data.size(); i += 3) ring.push_back({data[i], data[i + 1]});
        figure.form = fill_of({&ring, 1});
    }
    figures.push_back(std::move(figure));
}

/// Each takes a slice of one list of numbers.
void add_embedded_shapes(Importer& importer, Field shapes, std::vector<Figure>& figures) {
    const std::vector<double> data = numbers_in(shapes);
    for (const Field shape : shapes.all("shapes")) {
        const auto first = static_cast<std::size_t>(shape["index"].integer());
        const auto count = static_cast<std::size_t>(shape["count"].integer());
        if (first > data.size() || count > data.size() - first) {
            importer.error(Rule::bad_value, shape.place(),
                           fmt::format("this shape's index and count reach past the {} of data",
                                       counted(data.size(), "number")));
            continue;
        }
        add_shape(importer, shape, std::span(data).subspan(first, count), figures);
    }
}

BodyHead head_in(Importer& importer, Field object) {
    constexpr auto names =
        std::to_array<std::string_view>({"DYNAMIC", "KINEMATIC", "STATIC", "TRIGGER"});
    constexpr std::array types{BodyType::dynamic, BodyType::kinematic, BodyType::fixed,
                               BodyType::fixed};
    const std::size_t type = object["type"].choice("COLLISION_OBJECT_TYPE_", names);
    BodyHead head{.type = types.at(type),
                  .material = {.friction = object["friction"].number(),
                               .restitution = object["restitution"].number()},
                  .place = object.place()};
    if (names.at(type) == "TRIGGER") head.material.sensor = true;
    if (head.type == BodyType::fixed) return head;
    // A kinematic one keeps it too, for a scene that makes it dynamic.
    const double mass = object["mass"].number();
    head.motion = {.mass = mass > 0 ? mass : importer.rules().motion.mass,
                   .damping = object["linear_damping"].number(),
                   .angular_damping = object["angular_damping"].number(),
                   .fixed_rotation = object["locked_rotation"].flag()};
    if (head.type == BodyType::dynamic && mass <= 0)
        importer.error(Rule::bad_value, (object["mass"] ? object["mass"] : object).place(),
                       "a dynamic collision object needs a mass above 0",
                       "Defold refuses it too; give it a mass, or another type");
    return head;
}

}  // namespace

Amount GameObject::amount() const {
    Amount amount{.nodes = 1, .bodies = collision_objects.size()};
    for (const CollisionObject& object : collision_objects) {
        amount.shapes += object.figures.size();
        amount.nodes += object.masks.size();
        if (object.tile_map == nullptr) continue;
        amount.nodes += object.tile_map->layers.size();
        for (const TileLayer& layer : object.tile_map->layers) amount.shapes += layer.cells.size();
    }
    return amount;
}

Vec3 vec3_in(Field field, double fallback) {
    return {field["x"].number(fallback), field["y"].number(fallback), field["z"].number(fallback)};
}

Affine3 pose_in(Field field) {
    const Vec3 axis = vec3_in(field["rotation"], 0);
    return Affine3::of(vec3_in(field["position"], 0),
                       {field["rotation"]["w"].number(1), axis.x, axis.y, axis.z}, {1, 1, 1});
}

std::vector<Figure> read_convex_shape(Importer& importer, Field shape) {
    std::vector<Figure> figures;
    add_shape(importer, shape, numbers_in(shape), figures);
    return figures;
}

CollisionObject read_collision_object(const Project& project, Field object) {
    Importer& importer = project.importer();
    if (project.is_3d()) {
        importer.leave_out("collision object of a project with 3D physics", object.place());
        return {};
    }
    if (!object["type"]) {
        importer.error(Rule::bad_value, object.place(), "this collision object has no `type`");
        return {};
    }
    CollisionObject read{head_in(importer, object), object["group"].text()};
    for (const Field mask : object.all("mask")) read.masks.push_back(mask.text());
    const std::string path = object["collision_shape"].text();
    const bool is_map = path.ends_with(".tilemap") || path.ends_with(".tilegrid");
    const std::optional<ImportedFile> file =
        project.open(object["collision_shape"], is_map ? "tile map" : "convex shape");
    if (file && is_map) {
        read.tile_map = &tile_map_in(project, *file);
        const std::size_t ignored = object["embedded_collision_shape"].all("shapes").size();
        importer.leave_out("shape of a collision object that has a tile map", object.place(),
                           ignored, "Defold uses only the tile map");
        return read;
    }
    if (file)
        read.figures = importer.parsed(
            *file, [&] { return read_convex_shape(importer, Message(importer, *file).root()); });
    add_embedded_shapes(importer, object["embedded_collision_shape"], read.figures);
    return read;
}

// Defold ignores the position and rotation of a collision object's component.
GameObject read_game_object(const Project& project, Field object) {
    Importer& importer = project.importer();
    GameObject read;
    const auto add = [&](Field component, CollisionObject found) {
        found.head.name = component["id"].text();
        read.collision_objects.push_back(std::move(found));
    };
    for (const Field component : object.all("components")) {
        if (!component["component"].text().ends_with(".collisionobject")) continue;
        if (const auto file = project.open(component["component"], "collision object"))
            add(component, importer.parsed(*file, [&] {
                return read_collision_object(project, Message(importer, *file).root());
            }));
    }
    for (const Field component : object.all("embedded_components")) {
        const std::string type = component["type"].text();
        if (type == "collisionobject")
            add(component,
                read_collision_object(project, Message(importer, component["data"]).root()));
        if (type.ends_with("factory")) importer.passed("factory");
    }
    return read;
}

}  // namespace shapekit::defold
