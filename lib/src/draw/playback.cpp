#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <array>
#include <map>

#include "draw/draw.h"
#include "draw/framing.h"
#include "draw/page.h"
#include "draw/page_json.h"
#include "draw/recorded_frames.h"
#include "draw/recorded_joints.h"
#include "draw/recorded_markings.h"
#include "draw/terrain.h"
#include "geometry/vector.h"
#include "scene/scene_data.h"

namespace shapekit {
namespace draw {
namespace {

constexpr std::size_t most_json_bytes = 9'700'000;  ///< Leaves room in 10 MB for the page itself.
constexpr std::size_t most_shape_bytes = 2'000'000;
constexpr std::size_t most_event_bytes = 2'000'000;
constexpr std::size_t most_name_letters = 200'000;  ///< Of all bodies, beyond 48 each.
constexpr std::size_t most_bodies = 15'000;         ///< That move, and as many that do not.
constexpr std::size_t most_events = 30'000;
constexpr std::size_t most_terrain_points = 20'000;

std::string box_json(const Bounds& box, double quantum) {
    return points_json(std::array{box.min, box.max}, quantum);
}

std::string body_style_json(const BodyStyle& style) { return style_json(style.name, style.paint); }

/// A circle is x, y and its radius; a polygon is x and y of each vertex.
std::string shape_json(const Compound& shape, double quantum) {
    return json_list(shape.pieces(), [&](const Piece& piece) {
        return piece.is_circle() ? fmt::format("[{},{}]", point_json(piece.center, quantum),
                                               quantized(piece.radius, quantum))
                                 : points_json(piece.vertices, quantum);
    });
}

/// The region of an `inside` or an `ends_inside` that was not met.
std::optional<Bounds> missed_region(const Expectation& expectation,
                                    const ExpectationResult& result) {
    const bool has_region = expectation.test == Expectation::Test::inside ||
                            expectation.test == Expectation::Test::ends_inside;
    return has_region && !result.met ? std::optional(expectation.region) : std::nullopt;
}

/// Up to `most_bodies` static bodies and as many others, evenly spread over the ids.
std::vector<BodyId> bodies_to_show(const std::vector<DrawnBody>& bodies) {
    const auto moving =
        static_cast<std::size_t>(std::ranges::count(bodies, true, &DrawnBody::moves));
    const std::array counts{bodies.size() - moving, moving};
    std::array<std::size_t, 2> credits{};
    std::vector<BodyId> shown;
    for (BodyId id = 0; id < bodies.size(); ++id) {
        const std::size_t kind = bodies[id].moves ? 1 : 0;
        if (credits.at(kind) < most_bodies) shown.push_back(id);
        credits.at(kind) = (credits.at(kind) + most_bodies) % counts.at(kind);
    }
    return shown;
}

std::vector<BodyId> those_that_move(std::vector<BodyId> ids, const std::vector<DrawnBody>& bodies) {
    std::erase_if(ids, [&](BodyId id) { return !bodies[id].moves; });
    return ids;
}

/// A hundredth of the smallest moving body, but from 1/10,000 to 1/1,000 of the median one.
double quantum_for(const Scene& scene, const std::vector<DrawnBody>& bodies,
                   std::span<const BodyId> shown) {
    std::vector<double> sizes;
    for (const BodyId id : shown) {
        if (bodies[id].moves) sizes.push_back(span_of(bodies[id].shape.bounds()));
    }
    if (sizes.empty()) return scene.settings().units_per_meter / 1000;
    std::ranges::sort(sizes);
    const double median = sizes[sizes.size() / 2];
    return std::clamp(sizes.front() / 100, median / 10'000, median / 1000);
}

/// What the playback page needs of a run. Its size is bounded, whatever the run's.
class Recording {
public:
    /// `scene` has just started `world`, with persist events. Both must outlive this.
    Recording(const Scene& scene, const World& world)
        : scene_(scene),
          world_(world),
          bodies_(drawn_bodies(scene)),
          shown_(bodies_to_show(bodies_)),
          quantum_(quantum_for(scene, bodies_, shown_)),
          framing_(scene, bodies_, world),
          frames_(those_that_move(shown_, bodies_), quantum_, scene.settings().view),
          joints_(world) {
        add_frame();
    }

    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() = default;

    /// Call after every step, with the events and breaks that are to be listed.
    void add_step(std::span<const Event> listed, std::span<const JointBreak> breaks) {
        joints_.add_step(breaks);
        for (const Event& event : listed) {
            events_.push_back({event_count_++, world_.step_count(), event});
            if (events_.size() == 2 * most_events) keep_fastest(most_events);
        }
        if (frames_.wants(world_.step_count())) add_frame();
    }

    /// The run as JSON, as page/run.js reads it. `failure` is why it stopped early, or empty.
    /// Call it once.
    Result<std::string> finish(const DrawOptions& options,
                               std::span<const ExpectationResult> expectations,
                               std::string_view failure) {
        if (failure.empty() && last_frame_ != world_.step_count()) add_frame();
        const Result<std::string> ground = ground_json(options.y_axis);
        if (!ground) return ground.error();
        std::vector<double> radii;
        radii.reserve(scene_.emitter_count());
        for (BodyId i = 0; i < scene_.emitter_count(); ++i)
            radii.push_back(scene_.emitter(first_emitter_id + i).radius);
        const Bounds view = options.region.value_or(whole_view(expectations));

        std::string json = fmt::format(
            R"({{"rate":{},"quantum":{},"map":{},"yDown":{},"view":{},"step":{},"failure":{},)"
            R"("styles":{},"particleColor":{},"contactColor":{},"radii":{},"expectations":{},{},)",
            scene_.settings().rate, number_text(quantum_), scene_.settings().view == View::map,
            options.y_axis == YAxis::down, box_json(is_empty(view) ? Bounds{} : view, quantum_),
            options.step, json_string(failure), json_list(body_styles, body_style_json),
            color_json(particle_color), color_json(contact_color),
            json_list(radii,
                      [&](double radius) { return std::to_string(quantized(radius, quantum_)); }),
            expectations_json(expectations), *ground);
        json += bodies_json();
        json += ',' + joints_.json(shown_, quantum_, notes_);
        json += ',' + markings_json(bodies_, shown_, quantum_, notes_);
        json += R"(,"events":)" + events_json();
        const std::size_t room = most_json_bytes - std::min(json.size(), most_json_bytes);
        json += fmt::format(R"(,"frames":"{}")", base64(frames_.encode(room / 4 * 3)));
        const std::vector<std::string> of_frames = frames_.notes();
        notes_.insert(notes_.begin(), of_frames.begin(), of_frames.end());
        return json + fmt::format(R"(,"notes":{}}})", json_list(notes_, json_string));
    }

    /// What the page leaves out, in sentences; complete after `finish`.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    struct ListedEvent {
        std::uint64_t order = 0;
        std::uint64_t step = 0;
        Event event;
    };

    void add_frame() {
        last_frame_ = world_.step_count();
        const std::vector<Particle> particles = world_.particles();
        frames_.add(world_, contacts_of(scene_, world_), particles);
        framing_.include(world_, particles);
        for (const BodyId id : shown_) {
            if (world_.state(id).removed) removed_.emplace(id, last_frame_);
        }
    }

    /// Of the events, keeps those of sensors first and then those of the greatest speed.
    void keep_fastest(std::size_t count) {
        if (events_.size() <= count) return;
        const auto rank = [](const ListedEvent& listed) {
            const Event& event = listed.event;
            return std::tuple{!event.sensor, -quantized(event.speed, 1e-6), event.type,
                              listed.order};
        };
        std::ranges::nth_element(events_, events_.begin() + static_cast<std::ptrdiff_t>(count), {},
                                 rank);
        events_.resize(count);
    }

    /// What moves, with each region that was missed unless that would dwarf it.
    Bounds whole_view(std::span<const ExpectationResult> results) const {
        const Bounds moving = framing_.bounds();
        Bounds view = moving;
        for (std::size_t i = 0; i < results.size(); ++i) {
            const auto region = missed_region(data_of(scene_)->expectations[i], results[i]);
            if (region && span_of(merged(moving, *region)) < 5 * span_of(moving))
                view = merged(view, *region);
        }
        return view;
    }

    /// Bodies go by their numbers, since two long names may be cut to the same.
    std::string expectations_json(std::span<const ExpectationResult> results) const {
        std::map<std::string_view, std::size_t> numbers;
        for (std::size_t i = 0; i < shown_.size(); ++i) numbers.emplace(world_.name(shown_[i]), i);
        const auto body_json = [&](const std::string& name) {
            const auto found = numbers.find(name);
            return found == numbers.end() ? name_json(name) : std::to_string(found->second);
        };
        auto expectation = data_of(scene_)->expectations.begin();
        return json_list(results, [&](const ExpectationResult& result) {
            const std::optional<Bounds> region = missed_region(*expectation++, result);
            return fmt::format(
                R"({{"key":{},"line":{},"met":{},"message":{},"step":{},"bodies":{},"region":{}}})",
                json_string(result.expect), result.location.line, result.met,
                json_string(shortened(result.message, 400)), result.step,
                json_list(result.bodies, body_json), region ? box_json(*region, quantum_) : "null");
        });
    }

    std::string bodies_json() {
        std::map<const Piece*, std::size_t> numbers;  // Copies of a compound share their pieces.
        std::string shapes;
        std::size_t boxed = 0;
        const std::string list = json_list(shown_, [&](BodyId id) {
            const DrawnBody& body = bodies_[id];
            const auto [known, is_new] =
                numbers.emplace(body.shape.pieces().data(), numbers.size());
            if (is_new) {
                std::string shape = shape_json(body.shape, quantum_);
                if (shapes.size() + shape.size() > most_shape_bytes) {
                    shape =
                        fmt::format("[{}]", points_json(corners(body.shape.bounds()), quantum_));
                    ++boxed;
                }
                shapes += (shapes.empty() ? "" : ",") + shape;
            }
            const BodyState state = world_.state(id);
            const auto removed = removed_.find(id);
            std::string text = fmt::format(
                "[{},{},{},{},{}",
                name_json(world_.name(id), 48 + most_name_letters / shown_.size()), known->second,
                static_cast<int>(body.style), quantized(body.height, quantum_),
                removed == removed_.end() ? 0 : removed->second);
            if (body.moves) return text + ']';
            return text + fmt::format(",{},{:.6g},{}]", point_json(state.pose.position, quantum_),
                                      state.pose.angle, quantized(state.elevation, quantum_));
        });
        if (shown_.size() < bodies_.size())
            notes_.push_back(
                fmt::format("Bodies are thinned to {} of {}.", shown_.size(), bodies_.size()));
        if (boxed > 0)
            notes_.push_back(
                fmt::format("For lack of room, {} of the shapes are drawn as boxes.", boxed));
        return fmt::format(R"("shapes":[{}],"bodies":{})", shapes, list);
    }

    std::string events_json() {
        const auto event_json = [&](const ListedEvent& listed) {
            const Event& event = listed.event;
            const ContactMarker contact = contact_of(event);
            return fmt::format("[{},{},{},{},{},{},{:.3g}]", listed.step, contact.begins ? 1 : 0,
                               side_json(world_, shown_, event.a, event.particle_a),
                               side_json(world_, shown_, event.b, event.particle_b),
                               point_json(event.point, quantum_), point_json(contact.normal, 0.01),
                               std::isfinite(event.speed) ? event.speed : 0);
        };
        std::string text;
        for (std::size_t count = most_events; text.empty() || text.size() > most_event_bytes;
             count /= 2) {
            keep_fastest(count);
            std::ranges::sort(events_, {}, &ListedEvent::order);
            text = json_list(events_, event_json);
        }
        if (events_.size() < event_count_) {
            notes_.push_back(
                fmt::format("The list has {} of {} events: those of sensors and the fastest hits. "
                            "--only picks others.",
                            events_.size(), event_count_));
        }
        return text;
    }

    Result<std::string> ground_json(YAxis y_axis) const {
        const WorldSettings& settings = scene_.settings();
        const std::vector<Vec2> outline = terrain_outline(settings);
        std::vector<Vec2> kept;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            if (i % (outline.size() / most_terrain_points + 1) == 0 || i + 3 >= outline.size())
                kept.push_back(outline[i]);
        }
        const std::string text =
            fmt::format(R"("terrain":{},"ground":{})", points_json(kept, quantum_),
                        color_json(settings.view == View::map ? level_ground : colors::paper));
        const std::optional<ShadedRelief> relief = relief_of(settings.terrain.height_map, y_axis);
        if (!relief) return text;
        const Result<std::string> url = data_url(relief->placed.image);
        if (!url) return url.error();
        return text + fmt::format(R"(,"relief":{{"image":"{}","box":{},"interval":{:g}}})", *url,
                                  box_json(relief->placed.box, quantum_), relief->interval);
    }

    const Scene& scene_;
    const World& world_;
    std::vector<DrawnBody> bodies_;
    std::vector<BodyId> shown_;  ///< Ascending.
    double quantum_;             ///< The page's unit of length.
    Framing framing_;
    RecordedFrames frames_;
    RecordedJoints joints_;
    std::uint64_t last_frame_ = 0;             ///< The step of the last frame.
    std::map<BodyId, std::uint64_t> removed_;  ///< The step of the first frame that lacks each.
    std::vector<ListedEvent> events_;
    std::uint64_t event_count_ = 0;
    std::vector<std::string> notes_;
};

}  // namespace
}  // namespace draw

Result<Drawing> draw_playback(const Scene& scene, const DrawOptions& options) {
    using namespace draw;
    if (const Result<void> valid = check_region(options.region); !valid) return valid.error();
    Result<SceneRun> run = start_with_contacts(scene, options.run);
    if (!run) return run.error();
    Drawing page;
    for (const std::string& warning : run->select({.persist = false, .names = options.only}))
        page.warnings.push_back("--only " + warning);
    Recording recording(scene, run->world());
    const auto record = [&](const SceneRun& stepped) {
        recording.add_step(stepped.events(), stepped.breaks());
        return true;
    };
    Result<void> ran = run->advance_to(options.steps.value_or(scene.steps()), record);
    // They are judged here, so that opening the page past the scene's end changes no verdict.
    const auto expectations = ran ? run->expectations() : std::vector<ExpectationResult>{};
    if (ran && !options.steps) ran = run->advance_to(options.step, record);
    if (!ran) page.stopped = ran.error();

    const Result<std::string> json =
        recording.finish(options, expectations, ran ? "" : ran.error().message);
    if (!json) return json.error();
    page.content = playback_page(options.title, *json);
    page.notes = recording.notes();
    return page;
}

}  // namespace shapekit
