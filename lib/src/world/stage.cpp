#include "world/stage.h"

#include <algorithm>

#include "world/map/approach.h"

namespace shapekit {
namespace {

constexpr double standard_gravity = 10;
constexpr double default_pitch_limit = 1.5;

/// In metres: a body that is this little lower than the top of another is still above it.
constexpr double stacking_slack = 0.001;

Raised gravity_of(const WorldSettings& settings) {
    const double standard = standard_gravity * settings.units_per_meter;
    if (settings.view == View::map) return {{}, -settings.map_gravity.value_or(standard)};
    return {settings.gravity.value_or(Vec2{0, -standard})};
}

Isa isa_for(Simd simd) {
    if (simd == Simd::scalar) return Isa::scalar;
    return std::min(simd == Simd::sse4 ? Isa::sse4 : Isa::avx2, best_isa());
}

EngineSettings engine_settings(const WorldSettings& settings) {
    return {.gravity = gravity_of(settings).flat,
            .rate = settings.rate,
            .units_per_meter = settings.units_per_meter,
            .sleep = settings.sleep,
            .persist_events = settings.persist_events && settings.view == View::side,
            .threads = settings.threads,
            .isa = isa_for(settings.simd)};
}

RigidBody rigid_body(const BodySettings& body) {
    return {.shape = body.shape,
            .type = body.type,
            .pose = body.pose,
            .velocity = body.velocity,
            .angular_velocity = body.angular_velocity,
            .density = body.density,
            .mass = body.mass,
            .friction = body.friction,
            .restitution = body.restitution,
            .damping = body.damping,
            .angular_damping = body.angular_damping,
            .gravity_scale = body.gravity_scale,
            .fixed_rotation = body.fixed_rotation,
            .sensor = body.sensor};
}

Orientation facing(Kind kind, double pitch_limit, double pitch, double yaw) {
    Orientation orientation =
        kind == Kind::player ? Orientation::upright(pitch_limit) : Orientation();
    orientation.rotate(pitch, yaw);
    return orientation;
}

}  // namespace

Stage::Stage(const WorldSettings& settings, const Compound& line)
    : map_view(settings.view == View::map),
      step_seconds(1 / settings.rate),
      meter(settings.units_per_meter),
      gravity(gravity_of(settings)),
      ground(settings.terrain.height_map, settings.terrain.friction),
      engine(engine_settings(settings)) {
    if (map_view) start_judging_pairs();
    if (line.pieces().empty()) return;
    first_ = 1;
    add({.shape = line,
         .type = BodyType::fixed,
         .friction = settings.terrain.friction,
         .filter = {all_groups, all_groups}});
}

BodyIndex Stage::add(const BodySettings& body) {
    const BodyIndex index = engine.add(rigid_body(body));
    const bool fixed = body.type == BodyType::fixed;
    const Kind kind = body.kind.value_or(fixed ? Kind::terrain : Kind::prop);
    traits_.push_back({body.name, body.shape, body.friction, body.restitution, body.gravity_scale,
                       0, kind, body.sensor});
    if (fixed) {
        ++fixed_changes_;
    } else {
        movers_.push_back(index);
    }
    if (body.filter != filters_.front()) set_filter(index, body.filter);
    if (!faces_its_angle(index) || body.pitch != 0 || body.pitch_limit != default_pitch_limit)
        set_orientation(index, facing(kind, body.pitch_limit, body.pitch, body.pose.angle));
    if (map_view) levels.push_back(first_level(index, body));
    return index;
}

Level Stage::first_level(BodyIndex index, const BodySettings& body) const {
    if (body.type == BodyType::fixed) {
        const auto [lowest, highest] = ground.relief_under(body.shape, body.pose);
        if (body.elevation) return {*body.elevation, body.height, 0, *body.elevation <= highest};
        return {lowest, highest - lowest + body.height, 0, true};
    }
    const double floor = ground.height(engine.state(index).center);
    double elevation = body.elevation.value_or(floor);
    if (body.type == BodyType::dynamic) elevation = std::max(elevation, floor);
    return {elevation, body.height, 0, elevation <= floor};
}

void Stage::remove(BodyIndex body) {
    if (engine.state(body).removed) return;
    engine.remove(body);
    if (engine.type(body) == BodyType::fixed) ++fixed_changes_;
}

void Stage::set_filter(BodyIndex body, const Filter& filter) {
    std::uint32_t& place = traits_[body].filter;
    if (place == 0) {
        place = static_cast<std::uint32_t>(filters_.size());
        filters_.emplace_back();
    }
    filters_[place] = filter;
    start_judging_pairs();
    engine.refilter(body);
}

// Only when there is something to judge, so that other worlds pay nothing for it.
void Stage::start_judging_pairs() {
    if (judges_pairs_) return;
    judges_pairs_ = true;
    engine.set_pair_rule([this](BodyIndex a, BodyIndex b) { return mode_of(a, b); });
}

PairMode Stage::mode_of(BodyIndex a, BodyIndex b) const {
    if (!can_collide(filter(a), filter(b))) return PairMode::ignore;
    const bool passes = map_view && stacked(a, b) && !meet_side_on(*this, a, b);
    return passes ? PairMode::sensor : PairMode::solid;
}

double Stage::height_overlap(BodyIndex a, BodyIndex b) const {
    return std::min(levels[a].top(), levels[b].top()) -
           std::max(levels[a].elevation, levels[b].elevation);
}

bool Stage::stacked(BodyIndex a, BodyIndex b) const {
    return height_overlap(a, b) <
           std::min({stacking_slack * meter, levels[a].height / 2, levels[b].height / 2});
}

BodyState Stage::state(BodyIndex body) const {
    const RigidState rigid = engine.state(body);
    const Level at = level(body);
    const bool airborne = map_view && engine.type(body) == BodyType::dynamic && !at.standing;
    return {.pose = rigid.pose,
            .velocity = rigid.velocity,
            .angular_velocity = rigid.angular_velocity,
            .asleep = rigid.asleep && !airborne && at.climb == 0,
            .removed = rigid.removed,
            .standing = at.standing,
            .elevation = at.elevation,
            .climb = at.climb};
}

Vec2 Stage::centroid(BodyIndex body) const {
    const RigidState state = engine.state(body);
    if (engine.type(body) != BodyType::fixed) return state.center;
    return state.pose.position +
           Rotation::of(state.pose.angle)(measure(traits_[body].shape).centroid);
}

bool Stage::faces_its_angle(BodyIndex body) const {
    return traits_[body].kind != Kind::player ||
           traits_[body].gravity_scale * gravity.flat == Vec2{};
}

Orientation Stage::orientation(BodyIndex body) const {
    const double angle = engine.state(body).pose.angle;
    const auto found = turned_.find(body);
    if (found == turned_.end()) return facing(traits_[body].kind, default_pitch_limit, 0, angle);
    Orientation orientation = found->second.orientation;
    if (angle != found->second.angle && faces_its_angle(body))
        orientation.swivel(angle - found->second.angle);
    return orientation;
}

void Stage::set_orientation(BodyIndex body, const Orientation& orientation) {
    turned_[body] = {orientation, engine.state(body).pose.angle};
}

}  // namespace shapekit
