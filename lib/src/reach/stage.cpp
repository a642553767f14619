#include "reach/stage.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/findings.h"
#include "base/limits.h"
#include "base/name_pattern.h"
#include "dynamics/surface.h"
#include "world/terrain_line.h"

namespace shapekit::reach {
namespace {

constexpr int most_jump_steps = 10'000;

bool has_shape(const BodySettings& body, bool sensor) {
    return std::ranges::any_of(body.shape.pieces(), [&](const Piece& piece) {
        return surface_of(body, piece.shape).sensor == sensor;
    });
}

/// "'a', 'b', 'c' and 2 more".
std::string some_names(std::span<const std::string> names) {
    std::vector<std::string> shown;
    for (const std::string& name : names.first(std::min<std::size_t>(names.size(), 3)))
        shown.push_back(quote(name));
    if (names.size() > shown.size())
        shown.push_back(fmt::format("{} more", names.size() - shown.size()));
    return listed(std::vector<std::string_view>(shown.begin(), shown.end()), "and");
}

std::string nearest_name(const SceneData& scene, std::string_view name) {
    std::vector<std::string_view> names;
    names.reserve(scene.groups.size());
    for (const BodyGroup& group : scene.groups.all()) names.emplace_back(group.first.name);
    const std::string help = suggestion(name, names);
    return help.empty() ? help : "; " + help;
}

/// Marks each of the globs that matches, and says whether any does.
bool mark_matches(std::span<const std::string> globs, std::string_view name,
                  std::vector<bool>& used) {
    bool any = false;
    for (std::size_t i = 0; i < globs.size(); ++i) {
        if (matches_name(globs[i], name)) used[i] = any = true;
    }
    return any;
}

}  // namespace

Result<Stage> Stage::make(const Scene& scene, const ReachOptions& options, Reachability& reach) {
    if (scene.settings().view != View::side)
        return bad_argument(
            "the scene is in the map view, and ways are found in the side view only");
    const auto is_speed = [](double given) { return given >= 0 && given <= limits::coordinate; };
    if (!is_speed(options.speed) || options.speed == 0)
        return bad_argument("--speed must be above 0, and at most 1e9");
    if (!is_speed(options.jump)) return bad_argument("--jump must be from 0 to 1e9");
    if (options.threads < 0) return bad_argument("threads must be 0 or more");
    Stage stage;
    stage.scene_ = data_of(scene);
    stage.settings = scene.settings();
    stage.settings.simd = options.simd;
    stage.speed = options.speed;
    stage.jump = options.jump;
    const Result<Compound> terrain = terrain_solid(stage.settings);
    if (!terrain) return terrain.error();
    stage.terrain_ = {.name = "terrain", .shape = *terrain, .filter = {all_groups, all_groups}};
    Result<void> made = stage.take_player(scene, options.player, reach);
    if (made) made = stage.measure_flight();
    if (made) stage.take_bodies(reach);
    if (made) made = stage.take_roles(options, reach);
    if (!made) return made.error();
    return stage;
}

Result<void> Stage::take_player(const Scene& scene, const std::string& name, Reachability& reach) {
    const std::vector<BodyGroup>& groups = scene_->groups.base();
    auto group =
        std::ranges::find(groups, name, [](const BodyGroup& each) { return each.name(0); });
    if (group == groups.end())
        group = std::ranges::find(groups, name, [](const auto& each) { return each.first.name; });
    if (group == groups.end())
        return bad_argument(
            fmt::format("--player {} names no body{}", quote(name), nearest_name(*scene_, name)));
    reach.player = group->first_id;
    player = scene.body(reach.player);
    const auto refuse = [&](std::string_view why) {
        return bad_argument(fmt::format("{} cannot be the player: {}", quote(name), why));
    };
    if (group->count > 1) return refuse("it has copies; take its `repeat` away");
    if (player.path) return refuse("it follows a `path`");
    if (!has_shape(player, false)) return refuse("it has no solid shape");
    for (const JointSettings& joint : scene_->joints) {
        if (joint.a == reach.player || joint.b == reach.player) return refuse("a joint holds it");
    }
    const Vec2 gravity = player.gravity_scale * settings.gravity.value_or(Vec2{0, -1});
    if (gravity == Vec2{}) return refuse("it has no weight; see `gravity` and its `gravity_scale`");
    up = gravity / -length(gravity);
    right = perpendicular(up);
    stride = dot(Rotation::of(player.pose.angle)({1, 0}), right);
    if (std::abs(stride) < 0.1) return refuse("it faces along gravity; change its `angle`");
    if (stride < 0) right = -right;

    const std::string who = quote(player.name);
    if (needs_weight(player)) {
        reach.notes.push_back(who + " is given `type: dynamic` and `fixed_rotation: true`.");
        player.type = BodyType::dynamic;
        player.fixed_rotation = true;
    } else if (needs_facing(player)) {
        reach.notes.push_back(who +
                              " is given `kind: player`, so that it can turn and face ahead.");
        player.kind = Kind::player;
    }
    const std::span<const Piece> pieces = player.shape.pieces();
    const bool is_ball = pieces.size() == 1 && pieces[0].is_circle();
    if (!player.fixed_rotation && !is_ball) {
        reach.notes.push_back(fmt::format(
            "{} can tip over, which may cost it ways; `fixed_rotation: true` keeps it upright.",
            who));
    }
    if (group->script) reach.notes.push_back(fmt::format("The actions of {} are left out.", who));
    return {};
}

Result<void> Stage::measure_flight() {
    const auto step_from = [&](double climb) -> Result<BodyState> {
        WorldSettings empty = settings;
        empty.terrain = {};
        BodySettings body = player;
        body.pose.position = {};
        body.velocity = climb * up;
        body.angular_velocity = 0;
        Result<World> world = World::create(empty);
        if (!world) return world.error();
        const Result<BodyId> id = world->add(body);
        if (!id) return id.error();
        if (const Result<void> stepped = world->step(); !stepped) return stepped.error();
        return world->state(*id);
    };
    const double probe = std::max(jump, speed);
    const Result<BodyState> dropped = step_from(0);
    const Result<BodyState> thrown = step_from(probe);
    if (!dropped || !thrown) return (dropped ? thrown : dropped).error();
    air = {.kept = dot(thrown->velocity - dropped->velocity, up) / probe,
           .pull = dot(dropped->velocity, up),
           .sag = dot(dropped->pose.position, up),
           .seconds = dot(thrown->pose.position - dropped->pose.position, up) / probe};
    stride = std::abs(stride) * air.seconds;
    run = stride * speed;

    double height = 0;
    double climb = jump;
    for (int step = 0; step < most_jump_steps && run > 0; ++step) {
        height += air.rise(climb);
        climb = air.next(climb);
        jump_height = std::max(jump_height, height);
        jump_length += run;
        if (height < 0) return {};
    }
    return bad_argument(
        fmt::format("--speed {} and --jump {} do not suit a gravity of {:.6g}{}; are they in the "
                    "level's units?",
                    speed, jump, -air.pull * settings.rate,
                    run > 0 ? ": a jump would last over 10,000 steps" : ""));
}

void Stage::take_bodies(Reachability& reach) {
    std::vector<std::string> moving;
    for (const BodyGroup& group : scene_->groups.all()) {
        if (group.first_id == reach.player) player_id = static_cast<BodyId>(bodies_.size());
        for (std::uint32_t copy = 0; copy < group.count; ++copy) {
            if (group.first.type == BodyType::fixed || group.first_id == reach.player) {
                bodies_.push_back(group.first_id + copy);
            } else {
                moving.push_back(group.name(copy));
            }
        }
    }
    if (!moving.empty()) {
        reach.notes.push_back(fmt::format(
            "{} left out: {}.", counted(moving.size(), "moving body is", "moving bodies are"),
            some_names(moving)));
    }
    if (!scene_->emitters.empty()) reach.notes.emplace_back("Particles are left out.");
}

/// Why a glob picks nothing that the player can touch.
std::string Stage::mismatch(const std::string& glob) const {
    for (const BodyGroup& group : scene_->groups.all()) {
        for (std::uint32_t copy = 0; copy < group.count; ++copy) {
            const std::string name = group.name(copy);
            if (!matches_name(glob, name)) continue;
            if (name == player.name) return quote(glob) + " matches only the player";
            if (group.first.type == BodyType::fixed)
                return quote(glob) + " matches only what --avoid does";
            return fmt::format(
                "{} matches only moving bodies, which are left out; to hold one "
                "still, give --set bodies.{}.type=static",
                quote(glob), group.first.name);
        }
    }
    return quote(glob) + " matches no body" + nearest_name(*scene_, glob);
}

Result<void> Stage::take_roles(const ReachOptions& options, Reachability& reach) {
    std::vector<bool> to_used(options.to.size());
    std::vector<bool> avoid_used(options.avoid.size());
    std::vector<std::string> unseen;
    for_each_static([&](BodyId id, const BodySettings& body) {
        const bool is_hazard = mark_matches(options.avoid, body.name, avoid_used);
        const bool by_default = options.to.empty() && has_shape(body, true);
        if (!is_hazard && !by_default && !mark_matches(options.to, body.name, to_used)) return;
        if (!can_collide(player.filter, body.filter)) {
            unseen.push_back(body.name);
            if (by_default) return;
        }
        roles[id] = {is_hazard ? std::nullopt : std::optional(targets.size()),
                     !is_hazard && by_default};
        if (is_hazard) return;
        targets.push_back(body);
        reach.targets.push_back({body.name});
    });
    if (!unseen.empty())
        reach.notes.push_back(fmt::format("By its groups, {} never touches {}.", quote(player.name),
                                          some_names(unseen)));
    for (std::size_t i = 0; i < options.avoid.size(); ++i) {
        if (avoid_used[i]) reach.avoid.push_back(options.avoid[i]);
        if (!avoid_used[i]) reach.warnings.push_back("--avoid " + mismatch(options.avoid[i]));
    }
    for (std::size_t i = 0; i < options.to.size(); ++i) {
        if (!to_used[i]) return bad_argument("--to " + mismatch(options.to[i]));
    }
    if (targets.empty())
        reach.warnings.emplace_back("there is no static sensor to reach; --to names other targets");
    return {};
}

void Stage::for_each_static(FunctionRef<void(BodyId, const BodySettings&)> visit) const {
    if (!terrain_.shape.pieces().empty()) visit(terrain_id, terrain_);
    for (BodyId id = 0; id < bodies_.size(); ++id) {
        const BodyGroup& group = scene_->group_with(bodies_[id]);
        if (id != player_id) visit(id, group.body(bodies_[id] - group.first_id));
    }
}

Result<World> Stage::start(const std::shared_ptr<GameObject>& controls) const {
    Result<World> world = World::create(settings);
    if (!world) return world;
    const auto warnings = std::make_shared<ActionWarnings>();
    for (BodyId id = 0; id < bodies_.size(); ++id) {
        const BodyGroup& group = scene_->group_with(bodies_[id]);
        BodySettings body = id == player_id ? player : group.body(bodies_[id] - group.first_id);
        if (id == player_id) {
            body.object = controls;
        } else if (group.script) {
            // A sensor that goes when it is hit changes no way, and would enlarge every snapshot.
            if (auto own = group.script->own_part(has_shape(body, false)))
                body.object = Script::make_object(std::move(own), body.name, warnings);
        }
        if (const Result<BodyId> added = world->add(body); !added) return added.error();
    }
    world->prepare();
    return world;
}

}  // namespace shapekit::reach
