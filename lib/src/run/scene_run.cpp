#include <fmt/core.h>
#include <shapekit/run.h>

#include <algorithm>

#include "base/name_pattern.h"
#include "base/words.h"
#include "run/step_report.h"
#include "scene/actions.h"

namespace shapekit {
namespace {

/// Applies an `EventSelection` to each step of one world, which must outlive it.
class EventSelector {
public:
    EventSelector(const World& world, const Scene& scene, bool has_persist)
        : world_(world),
          emitter_count_(scene.emitter_count()),
          has_terrain_(scene.settings().view == View::map ||
                       !scene.settings().terrain.points.empty()),
          has_persist_(has_persist) {}

    /// As `SceneRun::select`.
    std::vector<std::string> select(EventSelection selection) {
        selection_ = std::move(selection);
        bodies_.clear();
        if (selection_.names.empty()) return {};
        for (BodyId body = 0; body < world_.body_count(); ++body) bodies_.push_back(wants(body, 0));
        std::vector<std::string> warnings;
        for (const std::string& glob : selection_.names) {
            if (std::string warning = warning_for(glob); !warning.empty())
                warnings.push_back(std::move(warning));
        }
        return warnings;
    }

    /// Of the world's last step. Valid until the next step or call.
    std::span<const Event> pick() {
        const auto& [begin, persist, end, names, breaks] = selection_;
        if (!begin && !persist && !end) return {};
        if (begin && (persist || !has_persist_) && end && names.empty()) return world_.events();
        picked_.clear();
        for (const Event& event : world_.events()) {
            if (!wants(event.type)) continue;
            if (names.empty() || wants(event.a, event.particle_a) ||
                wants(event.b, event.particle_b))
                picked_.push_back(event);
        }
        return picked_;
    }

    /// Likewise.
    std::span<const JointBreak> pick_breaks() {
        if (!selection_.breaks) return {};
        if (selection_.names.empty()) return world_.breaks();
        picked_breaks_.clear();
        for (const JointBreak& each : world_.breaks()) {
            const JointSettings& joint = world_.joint(each.joint);
            if (wants(joint.name) || bodies_[joint.b] || (joint.a && bodies_[*joint.a]))
                picked_breaks_.push_back(each);
        }
        return picked_breaks_;
    }

private:
    bool wants(EventType type) const {
        if (type == EventType::begin) return selection_.begin;
        return type == EventType::end ? selection_.end : selection_.persist;
    }

    bool wants(BodyId id, std::uint64_t particle) const {
        return id < bodies_.size() ? bodies_[id] : wants(world_.name(id, particle));
    }

    bool wants(std::string_view name) const {
        return std::ranges::any_of(
            selection_.names, [&](const std::string& glob) { return matches_name(glob, name); });
    }

    /// Empty if `glob` can match a body, a joint, a particle or the terrain.
    std::string warning_for(const std::string& glob) const {
        std::vector<std::string_view> names;
        const auto matches = [&](std::string_view name) {
            if (names.empty() || names.back() != stem_of(name)) names.push_back(stem_of(name));
            return matches_name(glob, name);
        };
        for (BodyId body = 0; body < world_.body_count(); ++body)
            if (matches(world_.name(body))) return {};
        for (JointId joint = 0; joint < world_.joint_count(); ++joint)
            if (matches(world_.joint(joint).name)) return {};
        for (BodyId i = 0; i < emitter_count_; ++i) {
            names.emplace_back(world_.name(first_emitter_id + i));
            if (could_match_copies(glob, names.back())) return {};
        }
        if (has_terrain_ && matches(world_.name(terrain_id))) return {};
        const std::string help = suggestion(glob, names);
        return fmt::format("{} matches no name in the scene{}{}", quote(glob),
                           help.empty() ? "" : "; ", help);
    }

    const World& world_;
    std::size_t emitter_count_;
    bool has_terrain_;
    bool has_persist_;
    EventSelection selection_;
    std::vector<bool> bodies_;  ///< Whether a glob matches each.
    std::vector<Event> picked_;
    std::vector<JointBreak> picked_breaks_;
};

}  // namespace

struct SceneRun::Impl {
    Impl(World started, std::shared_ptr<const ActionWarnings> heard, const Scene& scene,
         const RunOptions& options)
        : world(std::move(started)),
          warnings(std::move(heard)),
          expectations(scene),
          selector(world, scene, options.persist_events) {}

    Result<void> step() {
        events = {};
        breaks = {};
        if (Result<void> stepped = world.step(); !stepped) return stepped;
        if (Result<void> added = add_step(tally, {world}); !added) return added;
        expectations.watch(world);
        events = selector.pick();
        breaks = selector.pick_breaks();
        return {};
    }

    World world;
    std::shared_ptr<const ActionWarnings> warnings;
    Expectations expectations;
    EventSelector selector;
    RunTally tally;
    std::span<const Event> events;
    std::span<const JointBreak> breaks;
    Result<void> last_step;
};

Result<SceneRun> SceneRun::start(const Scene& scene, const RunOptions& options) {
    const auto warnings = std::make_shared<ActionWarnings>();
    Result<World> world = scene.start_with(options, warnings);
    if (!world) return world.error();
    return SceneRun(std::make_unique<Impl>(*std::move(world), warnings, scene, options));
}

SceneRun::SceneRun(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
SceneRun::SceneRun(SceneRun&& other) noexcept = default;
SceneRun& SceneRun::operator=(SceneRun&& other) noexcept = default;
SceneRun::~SceneRun() = default;

std::vector<std::string> SceneRun::select(EventSelection selection) {
    return impl_->selector.select(std::move(selection));
}

Result<void> SceneRun::advance_to(std::uint64_t step, const Observer& observer) {
    while (impl_->last_step && impl_->world.step_count() < step) {
        impl_->last_step = impl_->step();
        if (impl_->last_step && observer && !observer(*this)) break;
    }
    return impl_->last_step;
}

const World& SceneRun::world() const { return impl_->world; }
std::span<const Event> SceneRun::events() const { return impl_->events; }
std::span<const JointBreak> SceneRun::breaks() const { return impl_->breaks; }
const RunTally& SceneRun::tally() const { return impl_->tally; }
const Findings& SceneRun::warnings() const { return impl_->warnings->findings; }

std::vector<ExpectationResult> SceneRun::expectations() const {
    return impl_->expectations.results(impl_->world);
}

}  // namespace shapekit
