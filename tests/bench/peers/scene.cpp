#include <yaml-cpp/yaml.h>

#include <cmath>
#include <sstream>
#include <stdexcept>

#include "peer.h"

namespace peer {
namespace {

double read_number(std::istream& in) {
    double value = 0;
    if (!(in >> value)) throw std::runtime_error("shape text: expected a number");
    return value;
}

Vec read_vec(std::istream& in) { return {read_number(in), read_number(in)}; }

// Scale, then rotate, then move.
struct Placement {
    Vec offset;
    Vec scale;
    double angle = 0;

    Vec apply(Vec p) const {
        const double x = p.x * scale.x;
        const double y = p.y * scale.y;
        const double c = std::cos(angle);
        const double s = std::sin(angle);
        return {offset.x + c * x - s * y, offset.y + s * x + c * y};
    }
};

Placement read_placement(std::istream& in) { return {read_vec(in), read_vec(in), read_number(in)}; }

Piece read_piece(const std::string& kind, std::istream& in) {
    Piece piece;
    if (kind == "circle") {
        piece.radius = read_number(in);
        piece.centre = read_vec(in);
    } else if (kind == "box") {
        const Vec size = read_vec(in);
        const Placement placement = read_placement(in);
        for (Vec unit : {Vec{-0.5, -0.5}, Vec{0.5, -0.5}, Vec{0.5, 0.5}, Vec{-0.5, 0.5}})
            piece.corners.push_back(placement.apply({unit.x * size.x, unit.y * size.y}));
    } else if (kind == "poly") {
        const double count = read_number(in);
        if (count < 3 || count > 8)
            throw std::runtime_error("shape text: a poly needs 3 to 8 corners");
        const Placement placement = read_placement(in);
        for (int i = 0; i < count; ++i) piece.corners.push_back(placement.apply(read_vec(in)));
    } else {
        throw std::runtime_error("shape text: unknown kind '" + kind + "'");
    }
    return piece;
}

Shape parse_shape(const std::string& text) {
    Shape shape;
    std::istringstream in(text);
    for (std::string kind; in >> kind;) shape.push_back(read_piece(kind, in));
    return shape;
}

template <class T>
void read_optional(const YAML::Node& node, T& value) {
    if (node) value = node.as<T>();
}

void read_optional(const YAML::Node& node, Vec& value) {
    if (node) value = {node[0].as<double>(), node[1].as<double>()};
}

BodyType parse_type(const std::string& name) {
    if (name == "static") return BodyType::fixed;
    if (name == "kinematic") return BodyType::kinematic;
    if (name == "dynamic") return BodyType::dynamic;
    throw std::runtime_error("unknown body type '" + name + "'");
}

Body parse_body(const YAML::Node& node) {
    Body body;
    body.name = node["name"].as<std::string>();
    body.shape = node["shape"].as<std::string>();
    body.type = parse_type(node["type"].as<std::string>("dynamic"));
    read_optional(node["position"], body.start.position);
    read_optional(node["angle"], body.start.angle);
    read_optional(node["velocity"], body.start.velocity);
    read_optional(node["angular_velocity"], body.angular_velocity);
    read_optional(node["density"], body.density);
    read_optional(node["friction"], body.friction);
    read_optional(node["restitution"], body.restitution);
    return body;
}

Joint parse_joint(const YAML::Node& node) {
    Joint joint{node["type"].as<std::string>(), node["a"].as<std::string>(""),
                node["b"].as<std::string>()};
    read_optional(node["anchor"] ? node["anchor"] : node["anchor_a"], joint.anchor_a);
    read_optional(node["anchor"] ? node["anchor"] : node["anchor_b"], joint.anchor_b);
    read_optional(node["axis"], joint.axis);
    if (node["limits"]) read_optional(node["limits"], joint.limits.emplace());
    if (const YAML::Node motor = node["motor"])
        joint.motor = {motor["speed"].as<double>(),
                       motor[motor["max_force"] ? "max_force" : "max_torque"].as<double>()};
    if (const YAML::Node spring = node["spring"])
        joint.spring = {spring["hertz"].as<double>(), spring["damping_ratio"].as<double>()};
    return joint;
}

}  // namespace

Scene load_scene(const std::string& path) {
    const YAML::Node root = YAML::LoadFile(path);
    if (root["version"].as<int>() != 1) throw std::runtime_error("unsupported scene version");
    Scene scene;
    scene.steps = root["steps"].as<int>();
    read_optional(root["gravity"], scene.gravity);
    read_optional(root["rate"], scene.rate);
    read_optional(root["sleep"], scene.sleep);
    for (const auto& entry : root["shapes"])
        scene.shapes[entry.first.as<std::string>()] =
            parse_shape(entry.second["text"].as<std::string>());
    for (const auto& node : root["bodies"]) {
        const Body& body = scene.bodies.emplace_back(parse_body(node));
        if (!scene.shapes.contains(body.shape))
            throw std::runtime_error("unknown shape '" + body.shape + "'");
    }
    for (const auto& node : root["joints"]) scene.joints.push_back(parse_joint(node));
    return scene;
}

}  // namespace peer
