#pragma once

#include <shapekit/run.h>

#include <span>
#include <string>
#include <vector>

namespace shapekit {

/// Applies an `EventSelection` to each step of one world, which must outlive it.
class EventSelector {
public:
    EventSelector(const World& world, const Scene& scene, bool has_persist);

    /// As `SceneRun::select`.
    std::vector<std::string> select(EventSelection selection);

    /// Of the world's last step. Valid until the next step or call.
    std::span<const Event> pick();

private:
    bool wants(EventType type) const;
    bool wants(BodyId id, std::uint64_t particle) const;
    std::string warning_for(const std::string& glob) const;

    const World& world_;
    std::size_t emitter_count_;
    bool has_terrain_;
    bool has_persist_;
    EventSelection selection_;
    std::vector<bool> bodies_;  ///< Whether a glob matches each.
    std::vector<Event> picked_;
};

}  // namespace shapekit
