#include "run/run_series.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "run/judge.h"
#include "run/recorder.h"
#include "scene/ensemble.h"
#include "world/staging.h"

namespace shapekit {
namespace {

/// Follows one member of an ensemble through its run.
struct MemberRun {
    MemberRun(const Ensemble::Member& given, std::span<const RecordExpression> records,
              const World& world)
        : member(&given), judge(given.scene) {
        recorders.reserve(records.size());
        for (const RecordExpression& each : records)
            recorders.emplace_back(each, *given.scene, world);
    }

    Result<void> watch(const StepReport& step) {
        judge.watch(step);
        for (Recorder& recorder : recorders) recorder.watch(step);
        return step.events.empty() && step.breaks.empty() ? Result<void>() : add_step(tally, step);
    }

    RunOutcome outcome(const World& world) const {
        RunOutcome made{.state_hash = WorldStaging::state_hash(world, member->realm),
                        .begins = tally.begins,
                        .ends = tally.ends,
                        .breaks = tally.breaks,
                        .expectations = judge.results(world),
                        .warnings = member->warnings->findings};
        for (const Recorder& recorder : recorders) made.records.push_back(recorder.value(world));
        return made;
    }

    const Ensemble::Member* member;
    Judge judge;
    std::vector<Recorder> recorders;
    RunTally tally;
    bool is_over = false;

    // Its share of the last step.
    std::vector<Event> events;
    std::vector<JointBreak> breaks;
    std::vector<BodyId> stepped;
};

/// Steps an ensemble's world, and shows each member its own share.
class EnsembleRun {
public:
    EnsembleRun(const Ensemble& ensemble, World& world, std::span<const RecordExpression> records)
        : ensemble_(ensemble), world_(world) {
        runs_.reserve(ensemble.members().size());
        for (const Ensemble::Member& member : ensemble.members())
            follows_bodies_ |= runs_.emplace_back(member, records, world).judge.follows_bodies();
    }

    /// Tells `take` of each member that ends, until all have, a step fails or `stop` is set.
    Result<void> finish(const std::atomic<bool>& stop, RunSeries::Take take) {
        while (const std::optional<std::uint64_t> next_end = hand_over(take)) {
            while (world_.step_count() < *next_end) {
                if (stop.load(std::memory_order_relaxed)) return {};
                if (Result<void> stepped = step(); !stepped) return stepped;
            }
        }
        return {};
    }

private:
    /// Of the runs that have just ended. Gives the step at which the next does.
    std::optional<std::uint64_t> hand_over(RunSeries::Take take) {
        std::optional<std::uint64_t> next_end;
        std::vector<const Ensemble::Member*> ended;
        for (std::size_t i = 0; i < runs_.size(); ++i) {
            const std::uint64_t end = runs_[i].member->scene->steps;
            if (end > world_.step_count()) next_end = std::min(end, next_end.value_or(end));
            if (end != world_.step_count()) continue;
            take(i, runs_[i].outcome(world_));
            runs_[i].is_over = true;
            ended.push_back(runs_[i].member);
        }
        if (next_end)
            for (const Ensemble::Member* member : ended) ensemble_.dismiss(*member, world_);
        return next_end;
    }

    Result<void> step() {
        if (Result<void> stepped = world_.step(); !stepped) return stepped;
        std::vector<BodyId> stepped;
        if (follows_bodies_) stepped = WorldStaging::stepped_bodies(world_);
        if (runs_.size() == 1) return runs_.front().watch({.world = world_, .stepped = stepped});
        share_out(stepped);
        for (MemberRun& run : runs_) {
            if (run.is_over) continue;
            if (Result<void> seen = run.watch({world_, run.events, run.breaks, run.stepped}); !seen)
                return seen;
            run.events.clear();
            run.breaks.clear();
            run.stepped.clear();
        }
        return {};
    }

    void share_out(std::span<const BodyId> stepped) {
        const auto run_of = [&](BodyId a, BodyId b) -> MemberRun& {
            return runs_[ensemble_.member_of(a, b)];
        };
        for (const Event& event : world_.events()) run_of(event.a, event.b).events.push_back(event);
        for (const JointBreak& each : world_.breaks()) {
            const JointSettings& joint = world_.joint(each.joint);
            run_of(joint.a.value_or(joint.b), joint.b).breaks.push_back(each);
        }
        for (const BodyId body : stepped) run_of(body, body).stepped.push_back(body);
    }

    const Ensemble& ensemble_;
    World& world_;
    std::vector<MemberRun> runs_;
    bool follows_bodies_ = false;
};

}  // namespace

void RunSeries::run(std::span<const Scene> scenes, Take take) {
    std::vector<std::size_t> waiting(scenes.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    while (!waiting.empty() && !*stop_) {
        const SceneData& first = *data_of(scenes[waiting.front()]);
        const std::size_t room = Ensemble::room_for(first);
        std::vector<std::size_t> places;
        for (const std::size_t place : std::exchange(waiting, {})) {
            const bool joins =
                places.empty() ||
                (places.size() < room && Ensemble::may_join(first, *data_of(scenes[place])));
            (joins ? places : waiting).push_back(place);
        }
        most_members_ = std::clamp(most_members_, places.size(), room);
        const bool keeps_size = room > 1 && Ensemble::shifts_large_level(first);
        run_together(scenes, places, keeps_size ? most_members_ : places.size(), take);
    }
}

/// A failure spoils the whole world, so those that have not ended by then run again, each alone.
void RunSeries::run_together(std::span<const Scene> scenes, std::span<const std::size_t> places,
                             std::size_t members, Take take) {
    std::vector<std::shared_ptr<const SceneData>> chosen;
    chosen.reserve(places.size());
    for (const std::size_t place : places) chosen.push_back(data_of(scenes[place]));
    const Ensemble ensemble(chosen, members);
    Result<World> world = ensemble.start(starter_, std::exchange(used_, {}));
    ++worlds_started_;
    std::vector<std::size_t> left(places.begin(), places.end());
    const auto take_member = [&](std::size_t member, const Result<RunOutcome>& outcome) {
        if (member >= places.size()) return;
        std::erase(left, places[member]);
        take(places[member], outcome);
    };
    const Result<void> ran =
        world ? EnsembleRun(ensemble, *world, records_).finish(*stop_, take_member) : world.error();
    if (world) used_ = *std::move(world);
    if (ran) return;
    if (members == 1) {
        take(places.front(), ran.error());
    } else {
        for (const std::size_t& place : left) run_together(scenes, {&place, 1}, 1, take);
    }
}

}  // namespace shapekit
