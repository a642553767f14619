#pragma once

#include <shapekit/draw.h>
#include <shapekit/expectations.h>
#include <shapekit/scene.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "draw/framing.h"
#include "draw/recorded_frames.h"

namespace shapekit::draw {

/// What the playback page needs of a run. Its size is bounded, whatever the run's.
class Recording {
public:
    /// `scene` has just started `world`, with persist events. Both must outlive this.
    Recording(const Scene& scene, const World& world);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() = default;

    /// Call after every step, with the events that are to be listed.
    void add_step(std::span<const Event> listed);

    /// The run as JSON, as page/run.js reads it. `failure` is why it stopped early, or empty.
    /// Call it once.
    Result<std::string> finish(const DrawOptions& options,
                               std::span<const ExpectationResult> expectations,
                               std::string_view failure);

    /// What the page leaves out, in sentences; complete after `finish`.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    struct ListedEvent {
        std::uint64_t order = 0;
        std::uint64_t step = 0;
        Event event;
    };

    void add_frame();
    /// Of the events, keeps those of sensors first and then those of the greatest speed.
    void keep_fastest(std::size_t count);
    std::string bodies_json();
    std::string events_json();
    Result<std::string> ground_json(YAxis y_axis) const;

    const Scene& scene_;
    const World& world_;
    std::vector<DrawnBody> bodies_;
    std::vector<BodyId> shown_;  ///< Ascending.
    double quantum_;             ///< The page's unit of length.
    Framing framing_;
    RecordedFrames frames_;
    std::uint64_t last_frame_ = 0;             ///< The step of the last frame.
    std::map<BodyId, std::uint64_t> removed_;  ///< The step of the first frame that lacks each.
    std::vector<ListedEvent> events_;
    std::uint64_t event_count_ = 0;
    std::vector<std::string> notes_;
};

}  // namespace shapekit::draw
