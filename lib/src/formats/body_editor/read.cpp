#include "formats/foreign.h"
#include "formats/import/fixtures.h"
#include "formats/native/tree.h"

// Physics Body Editor. Its `shapes` only repeat the polygons and circles as they were drawn.

namespace shapekit {
namespace {

void read_rigid_body(Importer& importer, JsonFile& json, Node body) {
    DocumentReader& reader = json.reader();
    Fixtures fixtures(importer, {.name = std::string(reader.text(body["name"]).value_or("")),
                                 .place = json.place(body)});
    fixtures.measure_from(point_in(json, body["origin"]).value_or(Vec2{}));
    for (const Node polygon : json.items(body["polygons"]))
        fixtures.add_polygon(ring_in(json, polygon), json.place(polygon));
    for (const Node circle : json.maps(body["circles"])) {
        const auto x = reader.coordinate(reader.required(circle, "cx"));
        const auto y = reader.coordinate(reader.required(circle, "cy"));
        const auto radius = reader.coordinate(reader.required(circle, "r"));
        if (x && y && radius) fixtures.add_circle({*x, *y}, *radius, json.place(circle));
    }
    std::move(fixtures).finish();
}

}  // namespace

bool is_body_editor(const FileContent& file) {
    return is_foreign_json(file) && file.has_key("rigidBodies");
}

void read_body_editor(Reading& reading) {
    import_json(reading, YAxis::up, [](Importer& importer, JsonFile& json) {
        for (const Node body : json.maps(json.reader().required(json.root(), "rigidBodies")))
            read_rigid_body(importer, json, body);
        const Node objects = json.root()["dynamicObjects"];
        importer.leave_out("dynamic object", json.place(objects), objects.size());
    });
}

}  // namespace shapekit
