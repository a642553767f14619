#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>

#include "formats/foreign.h"
#include "formats/import/fixtures.h"
#include "formats/native/tree.h"

// The JSON that the R.U.B.E. editor exports for Box2D.

namespace shapekit {
namespace {

class RubeReader {
public:
    RubeReader(Importer& importer, JsonFile& json)
        : importer_(importer), json_(json), reader_(json.reader()) {}

    void run() {
        const Node root = json_.root();
        if (root["metaworld"]) {
            reader_.report(Rule::unsupported, root, "this is a R.U.B.E. project, not an export",
                           "export the scene as JSON");
            return;
        }
        for (const Node body : json_.maps(root["body"])) read_body(body);
        for (const std::string_view kind : {"joint", "image"})
            importer_.leave_out(kind, json_.place(root[kind]), root[kind].size());
    }

private:
    /// 0 if it is absent. Text is the bits of a 32-bit float, in hexadecimal.
    double number(Node node) {
        if (!node.is_quoted()) return reader_.number(node).value_or(0);
        const std::string_view text = node.text();
        std::uint32_t bits = 0;
        const char* end = std::from_chars(text.data(), text.data() + text.size(), bits, 16).ptr;
        const auto value = std::bit_cast<float>(bits);
        if (text.size() == 8 && end == text.data() + 8 && std::isfinite(value)) return value;
        reader_.expected(node, "a finite number, or the 8 hexadecimal digits of one");
        return 0;
    }

    /// The zero vector is written as the number 0.
    Vec2 vector(Node node) {
        if (node.text() == "0" || !reader_.map(node)) return {};
        return {number(node["x"]), number(node["y"])};
    }

    Ring vertices(Node shape) {
        const Node lists = reader_.required(shape, "vertices");
        if (!reader_.map(lists)) return {};
        const std::vector<Node> xs = json_.items(reader_.required(lists, "x"));
        const std::vector<Node> ys = json_.items(reader_.required(lists, "y"));
        if (xs.size() != ys.size()) {
            reader_.report(Rule::vertex_count, lists,
                           fmt::format("the vertices have {} x and {} y", xs.size(), ys.size()));
            return {};
        }
        Ring ring(xs.size());
        for (std::size_t i = 0; i < ring.size(); ++i) ring[i] = {number(xs[i]), number(ys[i])};
        return ring;
    }

    void read_fixture(Node fixture, Fixtures& fixtures) {
        const Place place = json_.place(fixture);
        fixtures.use({number(fixture["density"]), number(fixture["friction"]),
                      number(fixture["restitution"]),
                      sensor_flag(reader_.boolean(fixture["sensor"]).value_or(false))});
        fixtures.note_filter(reader_.number(fixture["filter-categoryBits"]),
                             reader_.number(fixture["filter-maskBits"]),
                             reader_.number(fixture["filter-groupIndex"]), place);
        if (const Node circle = fixture["circle"]; reader_.map(circle)) {
            fixtures.add_circle(vector(circle["center"]), number(circle["radius"]), place);
        } else if (const Node polygon = fixture["polygon"]; reader_.map(polygon)) {
            const Ring ring = vertices(polygon);
            if (ring.size() == 2)
                fixtures.add_chain(ring, false, place);
            else
                fixtures.add_polygon(ring, place);
        } else if (const Node edge = fixture["edge"]; reader_.map(edge)) {
            fixtures.add_chain({vector(edge["vertex1"]), vector(edge["vertex2"])}, false, place);
        } else if (const Node chain = fixture["chain"]; reader_.map(chain)) {
            fixtures.add_chain(vertices(chain), false, place);
        } else if (const Node loop = fixture["loop"]; reader_.map(loop)) {
            fixtures.add_chain(vertices(loop), true, place);
        } else {
            importer_.leave_out("fixture of an unknown kind", place);
        }
    }

    void read_body(Node body) {
        const Place place = json_.place(body);
        Fixtures fixtures(
            importer_,
            {.name = std::string(reader_.text(body["name"]).value_or("")),
             .pose = {vector(body["position"]), number(body["angle"])},
             .type = static_cast<BodyType>(reader_.integer(body["type"], 0, 2).value_or(0)),
             .place = place});
        for (const Node fixture : json_.maps(body["fixture"])) read_fixture(fixture, fixtures);
        if (vector(body["linearVelocity"]) != Vec2{} || number(body["angularVelocity"]) != 0)
            importer_.leave_out("velocity", place);
        if (!reader_.boolean(body["active"]).value_or(true))
            importer_.leave_out("inactive state", place, 1, "the body is kept, and collides");
        fixtures.note_motion(reader_.boolean(body["fixedRotation"]).value_or(false),
                             body["gravityScale"] ? number(body["gravityScale"]) : 1,
                             number(body["linearDamping"]) + number(body["angularDamping"]));
        std::move(fixtures).finish();
    }

    Importer& importer_;
    JsonFile& json_;
    DocumentReader& reader_;
};

}  // namespace

bool is_rube(const FileContent& file) {
    if (!is_foreign_json(file)) return false;
    const auto has = [&](std::string_view key) { return file.has_key(key); };
    return has("metaworld") || has("positionIterations") || has("stepsPerSecond") ||
           (has("body") && (has("gravity") || has("allowSleep")));
}

void read_rube(Reading& reading) {
    import_json(reading, YAxis::up,
                [](Importer& importer, JsonFile& json) { RubeReader(importer, json).run(); });
}

}  // namespace shapekit
