#pragma once

#include <shapekit/expectations.h>
#include <shapekit/scene.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "draw/cast.h"
#include "draw/film.h"

namespace shapekit::tool::draw {

/// What the playback page needs of a run. Its size is bounded, whatever the run's.
class Recording {
public:
    /// `scene` has just started `world`, with persist events. Both must outlive this.
    Recording(const Scene& scene, const World& world);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() = default;

    /// Call after every step, with the events that are to be listed.
    void watch(std::span<const Event> listed);

    struct Ending {
        YAxis y_axis = YAxis::up;
        std::optional<Bounds> region;  ///< What the page shows at first; unset: all that matters.
        std::uint64_t step = 0;        ///< At which the page opens.
        std::vector<ExpectationResult> expectations;
        std::string failure;  ///< Why the run stopped early, if it did.
    };

    /// The run as JSON, as page/run.js reads it. Call it once.
    Result<std::string> finish(const Ending& ending);

    /// What the page leaves out, in sentences; complete after `finish`.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    struct Listed {
        std::uint64_t order = 0;
        std::uint64_t step = 0;
        Event event;
    };

    void add_frame();
    void keep_hardest(std::size_t count);
    std::string bodies_json();
    std::string events_json();
    Result<std::string> ground_json(YAxis y_axis) const;

    const Scene& scene_;
    const World& world_;
    std::vector<Actor> cast_;
    std::vector<BodyId> shown_;  ///< Ascending.
    double quantum_;             ///< The page's unit of length.
    Framing framing_;
    Film film_;
    std::uint64_t filmed_ = 0;                 ///< The last step that is in the film.
    std::map<BodyId, std::uint64_t> removed_;  ///< The first frame's step without each.
    std::vector<Listed> events_;
    std::uint64_t event_count_ = 0;
    std::vector<std::string> notes_;
};

}  // namespace shapekit::tool::draw
