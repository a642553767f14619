#include "scene/ensemble.h"

#include <algorithm>
#include <tuple>

#include "scene/same_level.h"
#include "world/staging.h"

namespace shapekit {
namespace {

/// A member's pieces are tested each against each, and more than this fill the lanes themselves.
constexpr std::size_t most_own_pieces = 128;

/// Every member has its own list of groups, and hashes a level that has any of its own bodies.
constexpr std::size_t most_listed = 64;

std::size_t pieces_of(const BodyGroup& group) {
    return group.count * group.first.shape.pieces().size();
}

bool is_common(const BodyGroup& a, const BodyGroup& b) {
    return a.first.type == BodyType::fixed && !a.script && !b.script && are_same_groups(a, b);
}

/// The pieces that `scene` could not share with `other`; nothing if it cannot be a member.
std::optional<std::size_t> own_pieces(const SceneData& scene, const SceneData& other) {
    // The engine tells only the deepest overlap of a whole world.
    const bool needs_depth = std::ranges::count(scene.expectations, Expectation::Test::max_depth,
                                                &Expectation::test) > 0;
    if (scene.settings.view == View::map || !scene.emitters.empty() || needs_depth ||
        scene.groups.size() != other.groups.size() || scene.groups.size() > most_listed)
        return std::nullopt;
    std::size_t pieces = 0;
    for (std::size_t i = 0; i < scene.groups.size(); ++i) {
        const BodyGroup& group = scene.groups[i];
        if (is_common(group, other.groups[i])) continue;
        if (group.first.type == BodyType::fixed && scene.body_count() > most_listed)
            return std::nullopt;
        pieces += pieces_of(group);
    }
    return pieces <= most_own_pieces ? std::optional(pieces) : std::nullopt;
}

/// The seed is left out, since it is only for particles.
bool have_same_laws(const WorldSettings& a, const WorldSettings& b) {
    const auto laws = [](const WorldSettings& s) {
        return std::tie(s.gravity, s.rate, s.sleep, s.grid.bounds, s.grid.cell);
    };
    return laws(a) == laws(b) && have_same_ground(a, b);
}

/// What judging its run takes, with groups of its own.
SceneData copy_to_place(const SceneData& scene) {
    SceneData copy{
        .settings = scene.settings, .steps = scene.steps, .expectations = scene.expectations};
    copy.groups.reserve(scene.groups.size());
    for (const BodyGroup& group : scene.groups.all()) copy.groups.push_back(group);
    return copy;
}

std::vector<BodyId> first_ids(const SceneData& scene) {
    std::vector<BodyId> ids(scene.groups.size());
    std::ranges::transform(scene.groups.base(), ids.begin(), &BodyGroup::first_id);
    return ids;
}

/// The id in `placed` of a body of `scene`, which has the same groups.
BodyId placed_id(const SceneData& scene, const SceneData& placed, BodyId body) {
    const std::size_t group = scene.group_of(body);
    return placed.groups[group].first_id + (body - scene.groups[group].first_id);
}

}  // namespace

std::size_t Ensemble::room_for(const SceneData& scene) {
    const std::optional<std::size_t> pieces = own_pieces(scene, scene);
    return pieces ? std::clamp<std::size_t>(512 / (*pieces + 1), 8, 32) : 1;
}

bool Ensemble::shifts_large_level(const SceneData& scene) {
    constexpr std::size_t large = 2000;
    std::size_t pieces = 0;
    bool shifts = false;
    for (std::size_t i = count_level_groups(scene); i-- > 0;) {
        const BodyGroup& group = scene.groups[i];
        pieces += pieces_of(group);
        shifts |= !is_common(group, group);
    }
    return shifts && pieces >= large;
}

bool Ensemble::may_join(const SceneData& first, const SceneData& later) {
    return own_pieces(first, later) && own_pieces(later, first) &&
           have_same_laws(first.settings, later.settings);
}

Ensemble::Ensemble(std::span<const std::shared_ptr<const SceneData>> scenes, std::size_t count)
    : whole_(scenes.front()) {
    if (count == 1) {
        members_.push_back({whole_});
        return;
    }
    const auto given = [&](std::size_t i) -> const SceneData& {
        return *scenes[i < scenes.size() ? i : 0];
    };
    SceneData whole{.settings = whole_->settings};
    std::vector<SceneData> placed;
    placed.reserve(count);
    for (std::size_t i = 0; i < count; ++i) placed.push_back(copy_to_place(given(i)));
    for (std::size_t group = 0; group < whole_->groups.size(); ++group)
        add_groups(whole, placed, group);
    for (std::size_t i = 0; i < count; ++i) {
        const auto first_joint = static_cast<JointId>(whole.joints.size());
        for (JointSettings joint : given(i).joints) {
            if (joint.a) joint.a = placed_id(given(i), placed[i], *joint.a);
            joint.b = placed_id(given(i), placed[i], joint.b);
            whole.joints.push_back(std::move(joint));
        }
        if (i >= scenes.size()) placed[i].steps = 0;
        placed[i].memo =
            std::make_shared<SceneMemo>(given(i).memo, first_ids(given(i)), first_ids(placed[i]));
        members_.push_back({std::make_shared<SceneData>(std::move(placed[i])),
                            static_cast<Realm>(i + 1), first_joint});
    }
    whole_ = std::make_shared<SceneData>(std::move(whole));
}

/// Appends that group of each scene, or of the first for all, and tells each where it went.
void Ensemble::add_groups(SceneData& whole, std::span<SceneData> scenes, std::size_t group) {
    const bool shared = std::ranges::all_of(scenes, [&](const SceneData& scene) {
        return is_common(scenes.front().groups[group], scene.groups[group]);
    });
    const auto first_id = static_cast<BodyId>(realms_.size());
    for (std::size_t i = 0; i < scenes.size(); ++i) {
        BodyGroup& own = scenes[i].groups.edit(group);
        own.first_id = shared ? first_id : static_cast<BodyId>(realms_.size());
        if (shared && i > 0) continue;
        whole.groups.push_back(own).script = nullptr;
        realms_.insert(realms_.end(), own.count, shared ? common_realm : static_cast<Realm>(i + 1));
    }
}

/// Calls `visit(group, copy)` for each body of the member's realm.
void Ensemble::for_each_own(const Member& member, const auto& visit) const {
    if (member.realm == common_realm) return;
    for (const BodyGroup& group : member.scene->groups.all()) {
        for (std::uint32_t copy = 0; copy < group.count && realm_of(group.first_id) == member.realm;
             ++copy)
            visit(group, copy);
    }
}

Result<World> Ensemble::start(WorldStarter& starter, std::optional<World> used) const {
    Result<World> world = starter.start(whole_, std::move(used), members_.front().warnings);
    if (!world) return world;
    for (const Member& member : members_) {
        for_each_own(member, [&](const BodyGroup& group, std::uint32_t copy) {
            WorldStaging::set_realm(*world, group.first_id + copy, member.realm);
            if (!group.script) return;
            WorldStaging::attach(*world, group.first_id + copy,
                                 Script::make_object(group.script, group.name(copy),
                                                     member.warnings, member.first_joint));
        });
    }
    return world;
}

void Ensemble::dismiss(const Member& member, World& world) const {
    for_each_own(member, [&](const BodyGroup& group, std::uint32_t copy) {
        world.remove(group.first_id + copy);
    });
}

}  // namespace shapekit
