#include "formats/import/losses.h"

#include <algorithm>
#include <cmath>

#include "check/shape_view.h"
#include "formats/materials.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

/// Editors write out the mass that they have worked out, which is then no loss.
void count_lost_mass(Importer& importer, const BodyHead& head, const Cut& cut) {
    const Motion& motion = head.motion;
    const Motion& usual = importer.rules().motion;
    const bool has_mass = motion.mass && motion.mass != usual.mass;
    const bool has_center = motion.center_of_mass && motion.center_of_mass != usual.center_of_mass;
    const bool has_inertia = motion.inertia && motion.inertia != usual.inertia;
    if (!has_mass && !has_center && !has_inertia) return;

    double mass = 0;
    Vec2 moment;
    double inertia = 0;  // About the origin.
    std::vector<double> storage;
    for (std::size_t i = 0; i < cut.shapes.size(); ++i) {
        const double density = inherited(cut.materials[i], head.material).density.value_or(1);
        const MassProperties part =
            measure(CheckedPieces::compound({to_piece(view_of(cut.shapes[i], storage))}));
        mass += density * part.area;
        moment += density * part.area * part.centroid;
        inertia += density * (part.inertia + part.area * dot(part.centroid, part.centroid));
    }
    const Vec2 center = moment / mass;
    inertia -= mass * dot(center, center);
    constexpr double slack = 0.01;
    const auto differs = [](double given, double implied) {
        return !(std::abs(given - implied) <= slack * given);
    };
    if (has_mass && differs(*motion.mass, mass)) importer.leave_out("mass", head.place);
    if (has_center && !(length(importer.to_asset(*motion.center_of_mass) - center) <=
                        slack * std::sqrt(inertia / mass)))
        importer.leave_out("centre of mass", head.place);
    if (has_inertia && differs(*motion.inertia, inertia))
        importer.leave_out("moment of inertia", head.place);
}

}  // namespace

void count_losses(Importer& importer, const BodyHead& head, const Cut& cut) {
    const auto count_if = [&](bool is_lost, std::string_view what) {
        if (is_lost) importer.leave_out(what, head.place);
    };
    const auto is_filter = [&](const std::optional<Layers>& layers) {
        return layers && *layers != importer.rules().layers && *layers != no_layers;
    };
    count_if(is_filter(head.layers) || std::ranges::any_of(cut.layers, is_filter),
             "collision filter");
    if (head.type == BodyType::fixed) return;
    const Motion& motion = head.motion;
    const Motion& usual = importer.rules().motion;
    count_if(motion.velocity != Vec2{} || motion.angular_velocity != 0, "velocity");
    if (head.type == BodyType::kinematic) return;
    count_if(motion.fixed_rotation && !usual.fixed_rotation, "fixed rotation");
    count_if(motion.gravity_scale != usual.gravity_scale, "gravity scale");
    count_if((motion.damping != 0 && motion.damping != usual.damping) ||
                 (motion.angular_damping != 0 && motion.angular_damping != usual.angular_damping),
             "damping value");
    count_lost_mass(importer, head, cut);
}

}  // namespace shapekit
