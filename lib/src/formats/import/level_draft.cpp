#include "formats/import/level_draft.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/limits.h"
#include "formats/import/friction.h"
#include "formats/import/groups.h"
#include "formats/import/sound_joint.h"
#include "formats/materials.h"

namespace shapekit {
namespace {

constexpr double speck_radius = 0.05;  ///< In metres.

bool is_static(const BodyHead& head) {
    return head.type.value_or(BodyType::fixed) == BodyType::fixed;
}

/// Puts the default in place of each value that a world would refuse, and says whether any was.
bool drop_unsound(Motion& motion) {
    const Motion given = motion;
    const auto is_within = [](double value, double least) {
        return value >= least && value <= limits::coordinate;
    };
    if (!is_valid(Pose{motion.velocity})) motion.velocity = {};
    if (!is_within(motion.angular_velocity, -limits::coordinate)) motion.angular_velocity = 0;
    if (!is_valid(Pose{motion.center_of_mass.value_or(Vec2{})})) motion.center_of_mass.reset();
    if (!is_within(motion.gravity_scale, -limits::coordinate)) motion.gravity_scale = 1;
    for (double* damping : {&motion.damping, &motion.angular_damping}) {
        if (!is_within(*damping, 0)) *damping = 0;
    }
    for (std::optional<double>* value : {&motion.mass, &motion.inertia}) {
        if (*value && (**value <= 0 || !std::isfinite(**value))) value->reset();
    }
    return motion != given;
}

LayeredBody layered(const DraftBody& body) {
    LayeredBody result{body.head.name, body.head.place, is_static(body.head)};
    std::set<Layers> seen;
    for (const bool is_sensor : {false, true}) {
        for (std::size_t i = 0; i < body.cut.shapes.size(); ++i) {
            const Layers layers = body.cut.layers[i].value_or(no_layers);
            if (body.cut.materials[i].sensor.value_or(false) == is_sensor &&
                seen.insert(layers).second)
                result.layers.push_back(layers);
        }
        if (!is_sensor) result.solid = result.layers.size();
    }
    return result;
}

void move_shape(Cut& from, std::size_t shape, Cut& to) {
    to.shapes.push_back(std::move(from.shapes[shape]));
    to.materials.push_back(from.materials[shape]);
    to.layers.push_back(from.layers[shape]);
}

/// Ballast is a shape that collides with nothing. It would collide under its body's one filter, and
/// is not needed where the body's mass data is given.
void drop_ballast(DraftBody& body, LayerRule rule) {
    const Motion& motion = body.head.motion;
    if (!motion.mass || !motion.center_of_mass || !(motion.inertia || motion.fixed_rotation))
        return;
    const auto is_ballast = [&](const std::optional<Layers>& layers) {
        return layers && layers->collides_with == 0 && layers->group <= 0 && layers->extra == 0 &&
               !collide_there(*layers, all_layers, rule);
    };
    const auto count = std::ranges::count_if(body.cut.layers, is_ballast);
    if (count == 0 || count == std::ssize(body.cut.layers)) return;
    Cut whole = std::exchange(body.cut, {});
    for (std::size_t i = 0; i < whole.shapes.size(); ++i)
        if (!is_ballast(whole.layers[i])) move_shape(whole, i, body.cut);
}

}  // namespace

LevelWorld world_of(Importer& importer) {
    const EngineRules& rules = importer.rules();
    LevelWorld world{.gravity = rules.gravity, .rate = rules.rate, .sleep = rules.sleep};
    if (rules.gravity || rules.units_per_meter != 1) world.units_per_meter = rules.units_per_meter;
    const LevelWorld given = world;
    if (!is_valid(Pose{world.gravity.value_or(Vec2{})})) world.gravity.reset();
    for (std::optional<double>* value : {&world.units_per_meter, &world.rate}) {
        if (*value && (**value <= 0 || !(**value <= limits::coordinate))) value->reset();
    }
    if (world != given) importer.leave_out("world setting that is out of range", {});
    return world;
}

BodyId LevelDraft::add_body(const BodyHead& head, Cut cut) {
    const EngineRules& rules = importer_.rules();
    const Material material = inherited(head.material, rules.material);
    for (Material& own : cut.materials) own = inherited(own, material);
    cut.layers.resize(cut.shapes.size());
    for (std::optional<Layers>& own : cut.layers)
        own = own.value_or(head.layers.value_or(rules.layers));
    DraftBody& body = bodies_.emplace_back(DraftBody{head, std::move(cut)});
    body.head.material = {};
    if (drop_unsound(body.head.motion))
        importer_.leave_out("body setting that is out of range", head.place);
    drop_ballast(body, rules.collide);
    return static_cast<BodyId>(bodies_.size() - 1);
}

/// A joint needs both its bodies, whether or not they have shapes.
void LevelDraft::add_specks() {
    for (const auto& [joint, place] : joints_) {
        for (const BodyId end : {joint.a.value_or(Importer::world), joint.b}) {
            if (end == Importer::world) continue;
            auto& [head, cut] = bodies_[end];
            if (!cut.shapes.empty() || is_static(head)) continue;
            cut = {{Circle{speck_radius * importer_.rules().units_per_meter}}, {{}}, {no_layers}};
            head.motion.mass = head.motion.mass.value_or(1);
        }
    }
}

/// A body has one filter, so a static one becomes a body for each of its shapes' layers.
void LevelDraft::split_by_layers(std::size_t body) {
    const std::vector<std::optional<Layers>>& layers = bodies_[body].cut.layers;
    if (!is_static(bodies_[body].head) ||
        std::ranges::adjacent_find(layers, std::not_equal_to{}) == layers.end())
        return;
    Cut whole = std::exchange(bodies_[body].cut, {});
    std::map<std::optional<Layers>, std::size_t> parts{{whole.layers.front(), body}};
    for (std::size_t i = 0; i < whole.shapes.size(); ++i) {
        const auto [part, is_new] = parts.try_emplace(whole.layers[i], bodies_.size());
        if (is_new) bodies_.push_back({bodies_[body].head});
        move_shape(whole, i, bodies_[part->second].cut);
    }
}

/// For the bodies that have shapes.
std::vector<Filter> LevelDraft::find_filters() {
    std::vector<LayeredBody> bodies;
    for (const DraftBody& body : bodies_) {
        if (!body.cut.shapes.empty()) bodies.push_back(layered(body));
    }
    return renumber_layers(importer_, bodies);
}

LevelNotes LevelDraft::finish(FunctionRef<bool(const BodyHead&, const Cut&)> take) && {
    if (importer_.rules().friction_mixing == FrictionMixing::minimum)
        fit_frictions_to_minimum(importer_, bodies_);
    add_specks();
    for (std::size_t i = 0, count = bodies_.size(); i < count; ++i) split_by_layers(i);
    const std::vector<Filter> filters = find_filters();

    LevelNotes notes{.points = std::move(points_), .world = world_of(importer_)};
    std::vector<std::optional<JointEnd>> ends;  // Unset for a body that is not wanted.
    auto filter = filters.begin();
    for (auto& [head, cut] : bodies_) {
        std::optional<JointEnd>& end = ends.emplace_back(JointEnd{});
        if (cut.shapes.empty()) continue;
        end = {static_cast<BodyId>(notes.bodies.size()), head.type == BodyType::dynamic};
        if (take(head, std::exchange(cut, {}))) {
            notes.bodies.push_back({head.motion, *filter});
        } else {
            end.reset();
        }
        ++filter;
    }
    const auto end_of = [&](BodyId body) {
        return body == Importer::world ? JointEnd{} : ends[body];
    };
    for (auto& [joint, place] : joints_) {
        const std::optional<JointEnd> a = end_of(joint.a.value_or(Importer::world));
        const std::optional<JointEnd> b = end_of(joint.b);
        const std::string_view fault =
            a && b ? make_sound(joint, *a, *b) : "joint with a body that is not selected";
        if (fault.empty()) notes.joints.push_back(std::move(joint));
        if (!fault.empty()) importer_.leave_out(fault, place);
    }
    return notes;
}

}  // namespace shapekit
