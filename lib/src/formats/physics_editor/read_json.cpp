#include <algorithm>
#include <cmath>

#include "formats/import/fixtures.h"
#include "formats/native/tree.h"
#include "formats/physics_editor/exporters.h"
#include "geometry/elementary.h"

// A map from names to bodies. A body is a map in Matter's export, and in those for P2, Lime and
// Phaser just its list of fixtures.

namespace shapekit {
namespace {

bool is_exported_body(Node body) {
    if (body.is_map()) return body["type"].text() == "fromPhysicsEditor";
    const Node fixture = body.item(0);
    return fixture["shape"].is_list() || fixture["polygons"].is_list() ||
           fixture["circle"].is_map();
}

Material json_material(DocumentReader& reader, Node node) {
    return {reader.number(node["density"]), reader.number(node["friction"]),
            reader.number(node["bounce"] ? node["bounce"] : node["restitution"]),
            sensor_flag(reader.boolean(node["isSensor"]).value_or(false))};
}

/// Matter.js takes this part of a body's speed, and of its spin, in each sixtieth of a second.
Motion matter_motion(double air_friction) {
    // The exporter writes 0.01 both as it is and as a 32-bit float.
    const double part = static_cast<float>(std::clamp(air_friction, 0.0, 0.999));
    const double damping = 0 - 60 * portable::log1p(-part);
    return {.damping = damping, .angular_damping = damping};
}

EngineRules rules_of_export(Node root) {
    for (std::size_t i = 0; i < root.size(); ++i) {
        if (root.item(i).is_map())
            return {.friction_mixing = FrictionMixing::minimum,
                    .motion = matter_motion(0.01),
                    .layers = {1, 0xff}};
    }
    return {.layers = box2d_layers};
}

void read_json_circle(JsonFile& json, Node circle, Fixtures& fixtures) {
    DocumentReader& reader = json.reader();
    const auto center = point_in(json, circle["position"] ? circle["position"] : circle);
    const auto radius = reader.coordinate(reader.required(circle, "radius"));
    if (center && radius) fixtures.add_circle(*center, *radius, json.place(circle));
}

void read_json_fixture(Importer& importer, JsonFile& json, Node fixture, Fixtures& fixtures) {
    DocumentReader& reader = json.reader();
    std::optional<Layers> layers;
    if (const Node filter = fixture["filter"])
        layers = filter_layers(importer, reader.number(filter["categoryBits"]),
                               reader.number(filter["maskBits"]), reader.number(filter["group"]));
    fixtures.use(json_material(reader, fixture), layers);
    const Node circle = fixture["circle"];
    const Node shape = fixture["shape"];
    const Node polygons = fixture["polygons"] ? fixture["polygons"] : fixture["vertices"];
    if (!circle && !shape && !polygons)
        reader.report(Rule::unsupported, fixture,
                      "the fixture has no `circle`, `shape`, `polygons` or `vertices`",
                      "export it for Matter, Phaser or P2");
    if (!circle.is_null() && reader.map(circle)) read_json_circle(json, circle, fixtures);
    fixtures.add_polygon(ring_in(json, shape), json.place(shape));
    for (const Node polygon : json.items(polygons))
        fixtures.add_polygon(ring_in(json, polygon), json.place(polygon));
}

void read_json_body(Importer& importer, JsonFile& json, Node name, Node body) {
    DocumentReader& reader = json.reader();
    BodyHead head{.name = std::string(name.text()),
                  .material = json_material(reader, body),
                  .place = json.place(name)};
    if (const std::optional<bool> is_static = reader.boolean(body["isStatic"]))
        head.type = *is_static ? BodyType::fixed : BodyType::dynamic;
    if (const Node filter = body["collisionFilter"])
        head.layers = filter_layers(importer, reader.number(filter["category"]),
                                    reader.number(filter["mask"]), reader.number(filter["group"]));
    if (body.is_map())
        head.motion = matter_motion(reader.number(body["frictionAir"]).value_or(0.01));
    if (reader.number(body["frictionStatic"]).value_or(0.5) != 0.5)
        importer.set_aside("static friction value", json.place(body["frictionStatic"]));
    Fixtures fixtures(importer, std::move(head));
    for (const Node fixture : json.maps(body.is_map() ? reader.required(body, "fixtures") : body))
        read_json_fixture(importer, json, fixture, fixtures);
    std::move(fixtures).finish();
}

}  // namespace

bool is_physics_editor_json(const FileContent& file) {
    if (!is_foreign_json(file)) return false;
    const Result<Document>& document = file.document();
    if (!document) {  // Reading it will show where the syntax is at fault.
        return file.start().find("fromPhysicsEditor") != std::string_view::npos ||
               file.has_key("categoryBits");
    }
    const Node root = document->root();
    for (std::size_t i = 0; i < root.size(); ++i) {
        if (is_exported_body(root.item(i))) return true;
    }
    return root["generator_info"].text().find("PhysicsEditor") != std::string_view::npos;
}

void read_physics_editor_json(Reading& reading) {
    import_json(reading, YAxis::down, [](Importer& importer, JsonFile& json) {
        const Node root = json.root();
        importer.set_rules(rules_of_export(root));
        for (std::size_t i = 0; i < root.size(); ++i) {
            if (!root.item(i).is_scalar())  // Such as `generator_info`.
                read_json_body(importer, json, root.key(i), root.item(i));
        }
    });
}

}  // namespace shapekit
