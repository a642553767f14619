#include <fmt/core.h>

#include <algorithm>

#include "formats/foreign.h"
#include "formats/import/fixtures.h"
#include "formats/native/tree.h"
#include "formats/rube/joints.h"
#include "formats/rube/values.h"
#include "geometry/vector.h"

// The JSON that the R.U.B.E. editor exports for Box2D.

namespace shapekit {
namespace {

class RubeReader {
public:
    RubeReader(Importer& importer, JsonFile& json)
        : importer_(importer), json_(json), reader_(json.reader()), values_{reader_} {}

    void run() {
        const Node root = json_.root();
        if (root["metaworld"]) {
            reader_.report(Rule::unsupported, root, "this is a R.U.B.E. project, not an export",
                           "export the scene as JSON");
            return;
        }
        read_world(root);
        const std::vector<Node> bodies = json_.maps(root["body"]);
        // An export says `awake` of each body that is; a file that never does says nothing of it.
        says_awake_ = std::ranges::any_of(bodies, [](Node body) { return bool{body["awake"]}; });
        for (const Node body : bodies) read_body(body);
        for (const Node joint : json_.maps(root["joint"]))
            add_joint(importer_, json_, joint, bodies_);
        if (!importer_.is_level())
            importer_.set_aside("image", json_.place(root["image"]), root["image"].size());
    }

private:
    double number(Node node) { return values_.number(node); }
    Vec2 vector(Node node) { return values_.vector(node); }

    void read_world(Node root) {
        EngineRules rules{.sleep = reader_.boolean(root["allowSleep"]).value_or(true),
                          .layers = box2d_layers};
        rules.gravity = root["gravity"] ? vector(root["gravity"]) : Vec2{0, -10};
        if (root["stepsPerSecond"]) rules.rate = number(root["stepsPerSecond"]);
        importer_.set_rules(rules);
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
        const Layers layers =
            filter_layers(importer_, reader_.number(fixture["filter-categoryBits"]),
                          reader_.number(fixture["filter-maskBits"]),
                          reader_.number(fixture["filter-groupIndex"]));
        fixtures.use({number(fixture["density"]), number(fixture["friction"]),
                      number(fixture["restitution"]), sensor_flag(values_.flag(fixture["sensor"]))},
                     fixtures.head().layers.value_or(layers));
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

    Motion motion_of(Node body, BodyType type) {
        Motion motion{.velocity = vector(body["linearVelocity"]),
                      .angular_velocity = number(body["angularVelocity"]),
                      .damping = number(body["linearDamping"]),
                      .angular_damping = number(body["angularDamping"]),
                      .gravity_scale = body["gravityScale"] ? number(body["gravityScale"]) : 1,
                      .fixed_rotation = values_.flag(body["fixedRotation"])};
        if (type == BodyType::kinematic)
            motion.center_of_mass = Vec2{};  // It turns about its origin.
        const double mass = number(body["massData-mass"]);
        if (type != BodyType::dynamic || mass <= 0) return motion;
        const Vec2 center = vector(body["massData-center"]);
        // It is written about the origin, and Box2D does not turn a body that has none.
        const double inertia = number(body["massData-I"]) - mass * dot(center, center);
        motion.mass = mass;
        motion.center_of_mass = center;
        if (inertia > 0) motion.inertia = inertia;
        motion.fixed_rotation = motion.fixed_rotation || inertia <= 0;
        return motion;
    }

    void read_body(Node body) {
        const auto type = static_cast<BodyType>(reader_.integer(body["type"], 0, 2).value_or(0));
        BodyHead head{.name = std::string(reader_.text(body["name"]).value_or("")),
                      .pose = {vector(body["position"]), number(body["angle"])},
                      .type = type,
                      .place = json_.place(body),
                      .motion = motion_of(body, type)};
        const bool is_active = reader_.boolean(body["active"]).value_or(true);
        if (!importer_.is_level()) {
            if (!is_active)
                importer_.set_aside("inactive state", head.place, 1,
                                    "the body is kept, and collides");
        } else if (!is_active) {
            head.type = BodyType::fixed;
            head.layers = no_layers;
        } else if (type == BodyType::dynamic && says_awake_ && !values_.flag(body["awake"])) {
            importer_.set_aside("sleeping state", head.place, 1, "every body starts awake");
        }
        const Pose pose = head.pose;
        Fixtures fixtures(importer_, std::move(head));
        for (const Node fixture : json_.maps(body["fixture"])) read_fixture(fixture, fixtures);
        bodies_.push_back({std::move(fixtures).finish(), pose, is_active});
    }

    Importer& importer_;
    JsonFile& json_;
    DocumentReader& reader_;
    rube::Values values_;
    std::vector<rube::Body> bodies_;
    bool says_awake_ = false;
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
