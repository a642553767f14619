#include "formats/unity/bodies.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "check/shape_view.h"
#include "formats/import/name_selector.h"
#include "formats/unity/joints.h"
#include "formats/unity/surfaces.h"
#include "formats/unity/tilemap.h"
#include "geometry/mass.h"
#include "geometry/piece.h"

namespace shapekit::unity {
namespace {

// The bits of a Rigidbody2D's `m_Constraints`.
constexpr std::int64_t frozen_x = 1;
constexpr std::int64_t frozen_y = 2;
constexpr std::int64_t frozen_position = frozen_x | frozen_y;
constexpr std::int64_t frozen_rotation = 4;

BodyType type_of(const Property& body) {
    const std::int64_t type = body.either("m_BodyType", "m_IsKinematic").integer();
    if (type < 0 || type > 2) body["m_BodyType"].expected("from 0 to 2");
    if (type == 2) return BodyType::fixed;
    const bool is_frozen = body["m_Constraints"].integer() == (frozen_position | frozen_rotation);
    return type == 1 || is_frozen ? BodyType::kinematic : BodyType::dynamic;
}

Motion motion_of(const Property& body) {
    Motion motion{.damping = body.either("m_LinearDamping", "m_LinearDrag").number(),
                  .angular_damping = body.either("m_AngularDamping", "m_AngularDrag").number(0.05),
                  .gravity_scale = body["m_GravityScale"].number(1),
                  .fixed_rotation = body["m_FixedAngle"].flag() ||
                                    (body["m_Constraints"].integer() & frozen_rotation) != 0};
    if (!body["m_UseAutoMass"].flag()) motion.mass = body["m_Mass"].number(1);
    return motion;
}

/// Of the area of the solid shapes, or of the sensors if there are no others.
MassProperties region_of_cut(const Cut& cut) {
    const auto is_sensor = [](const Material& material) { return material.sensor.value_or(false); };
    const bool takes_sensors = std::ranges::all_of(cut.materials, is_sensor);
    std::vector<Piece> pieces;
    std::vector<double> numbers;
    for (std::size_t i = 0; i < cut.shapes.size(); ++i)
        if (takes_sensors || !is_sensor(cut.materials[i]))
            pieces.push_back(to_piece(view_of(cut.shapes[i], numbers)));
    return measure(CheckedPieces::compound(std::move(pieces)));
}

/// Auto mass adds up the colliders, so where they overlap the area counts twice.
class AutoMass {
public:
    void add(const Cut& collider) {
        if (collider.shapes.empty() || collider.materials[0].sensor == true) return;
        const MassProperties own = region_of_cut(collider);
        const double density = collider.materials[0].density.value_or(1);
        area_ += own.area;
        sum_ = combined(sum_, {density * own.area, own.centroid, density * own.inertia});
    }

    void apply(const Importer& importer, const Cut& all, Motion& motion) const {
        if (sum_.area <= 0 || area_ < (1 + 1e-4) * region_of_cut(all).area) return;
        motion.mass = sum_.area;
        motion.center_of_mass = importer.to_asset(sum_.centroid);
        motion.inertia = sum_.inertia;
    }

private:
    double area_ = 0;
    MassProperties sum_;  ///< With mass for area.
};

/// The colliders of a Rigidbody2D and of the game objects below it, or else of one game object.
struct Group {
    const Entity* entity = nullptr;
    std::vector<const Object*> colliders;
};

class Bodies {
public:
    Bodies(Importer& importer, const Project& project, const Objects& objects)
        : importer_(importer),
          objects_(objects),
          hierarchy_(importer, objects),
          settings_(importer, project),
          tilemaps_(importer, project, objects),
          layers_(importer, ImportOption::layer),
          tags_(importer, ImportOption::class_name) {}

    void add_all() {
        for (const Entity& entity : hierarchy_.entities()) gather(entity);
        for (const Group& group : groups_)
            if (!importer_.is_stopped()) add(group);
        add_joints(importer_, objects_, hierarchy_, handles_);
        for (const Entity& entity : hierarchy_.entities()) {
            if (importer_.is_level() && hierarchy_.is_marker(entity))
                importer_.add_point(name_of(entity), entity.pose.position);
        }
        layers_.check();
        tags_.check();
    }

private:
    std::string_view name_of(const Entity& entity) const {
        return objects_.properties(*entity.object)["m_Name"].text();
    }

    Property rigidbody_of(const Entity& entity) const {
        return objects_.properties(*entity.own_rigidbody);
    }

    bool is_enabled(const Object& component) const {
        return objects_.properties(component)["m_Enabled"].flag(true);
    }

    Group& group_of(const Entity& entity) {
        const auto [found, is_new] = positions_.emplace(&entity, groups_.size());
        if (is_new) groups_.push_back({&entity});
        return groups_[found->second];
    }

    void gather(const Entity& entity) {
        const Entity* body = entity.rigidbody;
        const bool is_live =
            entity.is_active && (body == nullptr || rigidbody_of(*body)["m_Simulated"].flag(true));
        if (is_live && body == &entity) {
            group_of(entity);
            marks_ground_ = marks_ground_ || shuns_ground(objects_, entity);
        }
        for (const Object* component : entity.components) {
            const std::string_view type = component->type();
            if (type == "ConstantForce2D" && is_live && is_enabled(*component))
                importer_.set_aside(type, component->place());
            if (!type.ends_with("Collider2D")) continue;
            if (is_live && is_enabled(*component)) {
                group_of(body == nullptr ? entity : *body).colliders.push_back(component);
            } else {
                importer_.passed("disabled collider");
            }
        }
    }

    bool is_selected(const Entity& entity) {
        const std::size_t layer = layer_of(objects_, entity);
        const bool by_layer = layers_.takes({settings_.layer_name(layer), std::to_string(layer)});
        return tags_.takes({objects_.properties(*entity.object)["m_TagString"].text()}) && by_layer;
    }

    Collider collider_of(const Object& component, const Entity& body) const {
        const Entity& entity = *hierarchy_.owner(&component);
        return {
            entity, component.type(), objects_.properties(component), body.pose,
            Figure{.transform = entity.into(body.pose),
                   .place = component.place(),
                   .label = fmt::format("the {} of {}", component.type(), quote(name_of(entity)))}};
    }

    void report_detached(const Object& component, const Collider& collider, std::string_view fault,
                         std::string help) {
        importer_.guess(component.place(),
                        {.rule = Rule::detached_shape,
                         .message = fmt::format("{} {}", collider.figure.label, fault),
                         .help = std::move(help),
                         .subject = component.id()},
                        collider.entity.pose.position);
    }

    /// The collider whose surface `collider` has: itself, or a composite. Null if a composite's
    /// saved outline stands for it.
    const Object* surface_for(const Object& component, const Collider& collider,
                              const Object* composite) {
        const Property operation =
            collider.properties.either("m_CompositeOperation", "m_UsedByComposite");
        if (!operation.flag() || &component == composite) return &component;
        if (composite == nullptr) {
            report_detached(component, collider,
                            "is meant for a composite, but its body has none, so it collides alone",
                            "add a CompositeCollider2D beside the Rigidbody2D");
            return &component;
        }
        const Property whole = objects_.properties(*composite);
        const Property paths = whole["m_CompositePaths"]["m_Paths"];
        const bool is_manual = whole["m_GenerationType"].flag();
        if (!is_enabled(*composite) || is_manual || paths.size() > 0) return nullptr;
        importer_.leave_out("outline that a CompositeCollider2D has not saved", composite->place(),
                            1, "its colliders are taken as they are; save the file again in Unity");
        constexpr int merge = 1;
        return operation.integer() == merge ? composite : nullptr;
    }

    /// Nothing if it adds no shape of its own.
    std::optional<Collider> prepare(const Object& component, const Entity& body,
                                    const Object* composite, std::uint64_t extra) {
        Collider collider = collider_of(component, body);
        const Object* surface = surface_for(component, collider, composite);
        if (surface == nullptr) return std::nullopt;
        Collider described = collider_of(*surface, body);
        if (!is_selected(described.entity)) return std::nullopt;
        describe_surface(importer_, objects_, settings_, described);
        collider.figure.material = described.figure.material;
        Layers layers = described.figure.layers.value_or(Layers{});
        layers.extra |= extra;
        collider.figure.layers = layers;
        if (body.rigidbody == nullptr && body.rigidbody_3d != nullptr)
            report_detached(component, collider, "is below a 3D Rigidbody, which does not own it",
                            "use a Rigidbody2D");
        return collider;
    }

    BodyHead head_of(const Entity& entity) const {
        BodyHead head{.name = std::string(name_of(entity)),
                      .pose = entity.pose,
                      .type = BodyType::fixed,
                      .place = entity.object->place(),
                      .is_own = objects_.is_own(*entity.object)};
        if (importer_.seeks_snags())
            head.lineage = std::make_shared<Lineage>(entity.object->lineage());
        if (entity.rigidbody != &entity) return head;
        const Property body = rigidbody_of(entity);
        head.type = type_of(body);
        // A kinematic one keeps it too, for a scene that makes it dynamic.
        if (head.type != BodyType::fixed) head.motion = motion_of(body);
        constexpr int start_asleep = 2;
        if (head.type == BodyType::dynamic && body["m_SleepingMode"].integer() == start_asleep)
            importer_.set_aside("Start Asleep setting", body.place(), 1, "the body starts awake");
        return head;
    }

    void add(const Group& group) {
        const Entity& entity = *group.entity;
        BodyHead head = head_of(entity);
        const bool has_rigidbody = entity.rigidbody != nullptr;
        std::uint64_t extra = marks_ground_ && !has_rigidbody ? is_ground : 0;
        if (has_rigidbody && shuns_ground(objects_, entity)) extra = is_joined_to_ground;
        const Object* composite = entity.find("CompositeCollider2D");

        Cut cut;
        AutoMass mass;
        const auto append = [&](const Cut& more) {
            cut.append(more);
            if (importer_.is_level() && head.type == BodyType::dynamic && !head.motion.mass)
                mass.add(more);
        };
        for (const Object* component : group.colliders) {
            const std::optional<Collider> collider = prepare(*component, entity, composite, extra);
            if (!collider) continue;
            if (!head.layers) head.layers = collider->figure.layers;
            if (collider->type != "TilemapCollider2D") {
                append(importer_.cut(figures_of(importer_, *collider)));
            } else if (head.type == BodyType::fixed) {
                BodyHead layer = head;
                layer.name = name_of(collider->entity);
                layer.layers = collider->figure.layers;
                add_tiles(importer_, layer, tilemaps_.tiles_of(*collider));
            } else {
                append(joined_tiles(importer_, tilemaps_.tiles_of(*collider), head.place));
            }
        }
        mass.apply(importer_, cut, head.motion);
        const BodyId handle = importer_.add_body(head, cut);
        if (has_rigidbody) handles_[&entity] = handle;
        if (head.type == BodyType::dynamic && !cut.shapes.empty())
            freeze(handle, head, cut, rigidbody_of(entity)["m_Constraints"].integer());
    }

    /// A frozen axis is a joint to the world at the centre of mass.
    void freeze(BodyId body, const BodyHead& head, const Cut& cut, std::int64_t constraints) {
        const std::int64_t frozen = constraints & frozen_position;
        if (frozen == 0) return;
        const Vec2 center = Affine::of(head.pose)(importer_.to_asset(region_of_cut(cut).centroid));
        importer_.add_joint(
            {.name = head.name + "_frozen",
             .type = frozen == frozen_position ? JointType::revolute : JointType::wheel,
             .a = Importer::world,
             .b = body,
             .anchor_a = center,
             .anchor_b = center,
             .axis = frozen == frozen_x ? Vec2{0, 1} : Vec2{1, 0},
             .collide = true},
            head.place);
    }

    Importer& importer_;
    const Objects& objects_;
    Hierarchy hierarchy_;
    Settings settings_;
    Tilemaps tilemaps_;
    NameSelector layers_;
    NameSelector tags_;
    std::vector<Group> groups_;
    std::unordered_map<const Entity*, std::size_t> positions_;  ///< In `groups_`.
    Handles handles_;
    bool marks_ground_ = false;  ///< Whether any body has to tell the ground from the rest.
};

}  // namespace

void add_scene(Importer& importer, const ImportedFile& file) {
    importer.use(ImportOption::layer);
    importer.use(ImportOption::class_name);
    const Project project(importer, file);
    const Objects objects(importer, project, file);
    if (!objects.all().empty()) Bodies(importer, project, objects).add_all();
}

}  // namespace shapekit::unity
