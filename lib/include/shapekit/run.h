#pragma once

#include <shapekit/expectations.h>
#include <shapekit/export.h>
#include <shapekit/result.h>
#include <shapekit/scene.h>
#include <shapekit/world.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace shapekit {

/// The summary of a run so far. It covers every event, selected or not, and does not grow.
struct RunTally {
    struct TimedEvent {
        std::uint64_t step = 0;
        Event event;
    };

    struct TimedOverlap {
        std::uint64_t step = 0;
        Overlap overlap;
    };

    std::uint64_t begins = 0;
    std::uint64_t persists = 0;  ///< 0 without `RunOptions::persist_events`.
    std::uint64_t ends = 0;
    std::vector<TimedEvent> hardest;  ///< Up to three begins, the greatest impulse first.
    std::optional<TimedOverlap> deepest;
    std::uint64_t breaks = 0;  ///< Of joints.
};

/// Which events `SceneRun::events` and `SceneRun::breaks` give.
struct EventSelection {
    bool begin = true;
    bool persist = true;  ///< There are none without `RunOptions::persist_events`.
    bool end = true;
    std::vector<std::string> names;  ///< Globs, one of which must match a side; empty: any name.
    bool breaks = true;              ///< For these, a glob may also match the joint's name.
};

/// A scene as it runs: its world, a tally, and how its expectations stand. It does not need the
/// scene to live on, and takes one caller at a time.
///
///     Result<SceneRun> run = SceneRun::start(scene);
///     Result<void> ran = run->advance_to(scene.steps());
///     for (const ExpectationResult& result : run->expectations()) use(result);
class SHAPEKIT_API SceneRun {
public:
    /// Is called after each step, and gives whether to go on. What it throws is passed on.
    using Observer = std::function<bool(const SceneRun& run)>;

    /// A run before its first step. Fails as `Scene::start` does.
    [[nodiscard]] static Result<SceneRun> start(const Scene& scene, const RunOptions& options = {});

    SceneRun(SceneRun&& other) noexcept;
    SceneRun& operator=(SceneRun&& other) noexcept;
    ~SceneRun();

    /// Holds from the next step on. Gives a warning for each glob that nothing in the scene can
    /// match, such as "'bal' matches no name in the scene; did you mean 'ball'?".
    std::vector<std::string> select(EventSelection selection);

    /// Steps until the world has made `step` steps in all, or `observer` says to stop. A later call
    /// carries on. Fails as `World::step` does, and with `Errc::diverged` if a number in an event
    /// is not finite. `observer` does not see a step that failed, and later calls fail alike.
    Result<void> advance_to(std::uint64_t step, const Observer& observer = {});

    /// It stays at one address, even if the run is moved.
    const World& world() const;

    /// The selected events of the last step, in the world's order. Valid until the next step.
    std::span<const Event> events() const;

    /// Likewise, the selected breaks of joints. Reports put them after the step's other events.
    std::span<const JointBreak> breaks() const;

    const RunTally& tally() const;

    /// What only running has shown: one for each plain `jump` that has happened in mid-air.
    const Findings& warnings() const;

    /// In the scene's order, as they would come out if the run ended now.
    [[nodiscard]] std::vector<ExpectationResult> expectations() const;

private:
    struct Impl;
    explicit SceneRun(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
