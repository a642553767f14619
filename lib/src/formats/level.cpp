#include "formats/level.h"

#include <algorithm>

#include "check/shape_view.h"
#include "formats/materials.h"
#include "formats/name_claims.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

/// A change of units, and perhaps of the way that y points.
struct Similarity {
    double scale = 1;
    bool flip = false;

    void turn(double& angle) const {
        if (flip) angle = 0 - angle;  // Not -angle, which would write -0.
    }

    void move(Vec2& point) const {
        point = scale * point;
        turn(point.y);
    }

    static void times(std::optional<double>& value, double factor) {
        if (value) *value *= factor;
    }

    void apply(Motion& motion) const {
        move(motion.velocity);
        turn(motion.angular_velocity);
        if (motion.center_of_mass) move(*motion.center_of_mass);
        times(motion.inertia, scale * scale);
    }

    void apply(JointSettings& joint) const {
        const bool is_angle = joint.type == JointType::revolute || joint.type == JointType::weld;
        const bool motor_turns = is_angle || joint.type == JointType::wheel;
        move(joint.anchor_a);
        move(joint.anchor_b);
        turn(joint.axis.y);
        times(joint.length, scale);
        times(joint.break_force, scale);
        times(joint.break_torque, scale * scale);
        if (joint.motor) joint.motor->max_force *= motor_turns ? scale * scale : scale;
        if (joint.motor && !motor_turns) joint.motor->speed *= scale;
        if (is_angle) {
            if (flip) reverse_position(joint);
            return;
        }
        if (joint.motor && motor_turns) turn(joint.motor->speed);
        if (joint.limits) joint.limits = {scale * joint.limits->lower, scale * joint.limits->upper};
        if (joint.spring) times(joint.spring->target, scale);
    }
};

Compound compound_of(std::span<const Shape> shapes) {
    std::vector<Piece> pieces;
    pieces.reserve(shapes.size());
    std::vector<double> storage;
    for (const Shape& shape : shapes) {
        pieces.push_back(to_piece(view_of(shape, storage)));
        pieces.back().shape = pieces.size() - 1;
    }
    return CheckedPieces::compound(std::move(pieces));
}

/// If all the shapes have one value, moves it to the body's `own`, which holds the default.
template <class T>
void hoist(std::span<Material> materials, std::optional<T> Material::* key, T& own) {
    const auto value = [&](const Material& material) { return (material.*key).value_or(own); };
    const T first = value(materials.front());
    if (std::ranges::all_of(materials, [&](const Material& each) { return value(each) == first; }))
        own = first;
    for (Material& material : materials) {
        if (material.*key == own) (material.*key).reset();
    }
}

/// Other engines give a mass of 1 to a dynamic body whose shapes weigh nothing.
void settle_densities(std::span<Material> materials, BodySettings& body) {
    const auto is_solid = [](const Material& material) { return material.sensor != true; };
    const bool has_solids = std::ranges::any_of(materials, is_solid);
    const bool weighs = std::ranges::any_of(materials, [&](const Material& material) {
        return material.density != 0 && is_solid(material) == has_solids;
    });
    const bool is_dynamic = body.type == BodyType::dynamic;
    if (is_dynamic && !weighs && !body.mass) body.mass = 1;
    for (Material& material : materials) {
        if (material.density == 0 && !(is_dynamic && weighs)) material.density.reset();
    }
}

void set_materials(const AssetBody& from, BodySettings& body) {
    std::vector<Material> materials(std::max<std::size_t>(from.shape_materials.size(), 1));
    for (std::size_t i = 0; i < materials.size(); ++i) materials[i] = material_of(from, i);
    settle_densities(materials, body);
    hoist(materials, &Material::density, body.density);
    hoist(materials, &Material::friction, body.friction);
    hoist(materials, &Material::restitution, body.restitution);
    hoist(materials, &Material::sensor, body.sensor);
    hoist(materials, &Material::one_way, body.one_way);
    hoist(materials, &Material::surface_velocity, body.surface_velocity);
    if (body.mass) body.density = 1;
    if (std::ranges::any_of(materials, [](const Material& each) { return each != Material{}; }))
        body.shape_materials = std::move(materials);
}

LevelBody make_body(AssetBody from, const LevelNotes::Body& note) {
    const Motion& motion = note.motion;
    BodySettings body{.name = std::move(from.name),
                      .shape = compound_of(from.shapes),
                      .type = from.type.value_or(BodyType::fixed),
                      .pose = {from.pose.position + Vec2{}, from.pose.angle + 0},
                      .mass = motion.mass,
                      .damping = motion.damping,
                      .angular_damping = motion.angular_damping,
                      .gravity_scale = motion.gravity_scale,
                      .fixed_rotation = motion.fixed_rotation,
                      .filter = note.filter,
                      .inertia = motion.inertia};
    if (body.type != BodyType::dynamic || body.fixed_rotation) body.inertia.reset();
    if (body.type != BodyType::fixed) {
        body.center_of_mass = motion.center_of_mass;
        body.velocity = motion.velocity + Vec2{};
        body.angular_velocity = motion.angular_velocity + 0;
    }
    set_materials(from, body);
    return {std::move(body), std::move(from.shapes)};
}

}  // namespace

void reverse_position(JointSettings& joint) {
    if (joint.limits) joint.limits = {0 - joint.limits->upper, 0 - joint.limits->lower};
    if (joint.motor) joint.motor->speed = 0 - joint.motor->speed;
    if (joint.spring && joint.spring->target) joint.spring->target = 0 - *joint.spring->target;
}

void transform(LevelNotes& notes, double scale, bool flip) {
    const Similarity change{scale, flip};
    for (LevelNotes::Body& body : notes.bodies) change.apply(body.motion);
    for (JointSettings& joint : notes.joints) change.apply(joint);
    for (LevelPoint& point : notes.points) change.move(point.position);
    transform(notes.world, scale, flip);
}

void transform(LevelWorld& world, double scale, bool flip) {
    if (world.gravity) Similarity{scale, flip}.move(*world.gravity);
    Similarity::times(world.units_per_meter, scale);
}

std::vector<std::string_view> append(LevelNotes& notes, LevelNotes more) {
    std::vector<std::string_view> losses;
    const auto has_own_group = [](const LevelNotes::Body& body) {
        return body.filter.belongs_to > group_mask(1);
    };
    if (std::ranges::any_of(more.bodies, has_own_group) &&
        std::ranges::any_of(notes.bodies, has_own_group))
        losses.emplace_back(
            "its layers are renumbered apart from an earlier file's, so pairs across "
            "the two may collide otherwise than in their engine");
    const auto first = static_cast<BodyId>(notes.bodies.size());
    if (notes.world == LevelWorld{}) notes.world = more.world;
    if (more.world != LevelWorld{} && more.world != notes.world)
        losses.emplace_back("its gravity, units and rate give way to an earlier file's");
    for (LevelNotes::Body& body : more.bodies) {
        if (body.filter.group_id) *body.filter.group_id += first;  // Each is below its body count.
        notes.bodies.push_back(std::move(body));
    }
    for (JointSettings& joint : more.joints) {
        if (joint.a) *joint.a += first;
        joint.b += first;
        notes.joints.push_back(std::move(joint));
    }
    std::ranges::move(more.points, std::back_inserter(notes.points));
    return losses;
}

Level make_level(Asset asset, const LevelNotes& notes) {
    Level level{.joints = notes.joints,
                .points = notes.points,
                .world = notes.world,
                .y_axis = asset.y_axis,
                .max_vertices = asset.max_vertices};
    level.bodies.reserve(asset.bodies.size());
    std::vector<BodyId> ids;
    for (AssetBody& body : asset.bodies) {
        const LevelNotes::Body note =
            notes.bodies.empty() ? LevelNotes::Body{} : notes.bodies[ids.size()];
        ids.push_back(static_cast<BodyId>(level.bodies.size()));
        if (!body.shapes.empty()) level.bodies.push_back(make_body(std::move(body), note));
    }
    NameClaims joint_names;
    for (JointSettings& joint : level.joints) {
        if (joint.a) joint.a = ids[*joint.a];
        joint.b = ids[joint.b];
        if (!joint.name.empty()) joint.name = joint_names.claim(joint.name);
    }
    NameClaims point_names;
    for (LevelPoint& point : level.points) point.name = point_names.claim(point.name);
    return level;
}

}  // namespace shapekit
