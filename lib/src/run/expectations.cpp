#include <fmt/core.h>
#include <shapekit/expectations.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/findings.h"
#include "base/name_pattern.h"
#include "base/words.h"
#include "geometry/vector.h"
#include "run/judge.h"
#include "run/near_miss.h"
#include "run/rest.h"
#include "run/subjects.h"
#include "scene/keys.h"
#include "scene/scene_data.h"
#include "world/motion.h"

namespace shapekit {
namespace {

using Test = Expectation::Test;

/// Something that bears on an expectation.
struct Sighting {
    std::uint64_t step = 0;
    std::vector<std::string> bodies;
    double amount = 0;
    std::string joint;  ///< That broke, if one did.
};

/// When a body was last not at rest, and its state then.
struct LastMove {
    std::uint64_t step = 0;
    BodyState state;
};

/// What all the watches of a run go by.
struct RunRecord {
    std::shared_ptr<const SceneData> scene;
    Subjects subjects{*scene};
    std::vector<std::optional<LastMove>> last_moves;  ///< By place; empty without an `at_rest`.
    Sighting deepest;                                 ///< Of the overlaps so far.

    std::optional<LastMove> last_move(const World& world, BodyId body) const {
        const BodyState state = motion_of(world, body);
        if (state.removed || state.asleep) return std::nullopt;
        if (is_at_rest(state, scene->settings.units_per_meter))
            return last_moves[subjects.place_of(body)];
        return LastMove{world.step_count(), state};
    }
};

/// Follows one expectation through a run.
class Watch {
public:
    Watch(const RunRecord& record, const Expectation& expectation, const Subject& first,
          const Subject& second)
        : scene_(*record.scene),
          record_(record),
          expectation_(expectation),
          first_(first),
          second_(second),
          approach_(scene_) {}

    /// The first meeting, or break, that it concerns.
    void see_event(const Sighting& event) { seen_ = event; }

    /// Call in a step in which a body of either subject has changed. False once it need not be.
    bool see_changes(const World& world) {
        if (expectation_.test == Test::inside) {
            find_outside(world);
            return true;
        }
        // Nearness is only to say how near a miss was, so it is not worth many pairs.
        if (seen_ || pair_count() > most_measured_pairs) return false;
        if (std::exchange(last_look_, world.step_count()) != world.step_count())
            find_nearest(world);
        return true;
    }

    void see_deadline(const World& world) { seen_ = fastest(world); }

    ExpectationResult result(const World& world) const {
        ExpectationResult result{.expect = std::string{scene_keys::expectation.at(
                                     static_cast<std::size_t>(expectation_.test))},
                                 .location = expectation_.location};
        Sighting sighting = seen_.value_or(Sighting{.step = world.step_count()});
        result.message = complaint(world, sighting);
        if (result.message.empty()) return result;
        result.met = false;
        result.bodies = std::move(sighting.bodies);
        result.step = sighting.step;
        result.amount = sighting.amount;
        return result;
    }

private:
    std::size_t pair_count() const { return first_.bodies.size() * second_.bodies.size(); }

    bool has_region() const {
        return expectation_.test == Test::inside || expectation_.test == Test::ends_inside;
    }

    /// With a region, a name with wildcards passes over static bodies.
    bool counts(BodyId body) const {
        return !has_region() || !has_wildcards(expectation_.first) ||
               settings_of(body).type != BodyType::fixed;
    }

    const BodySettings& settings_of(BodyId id) const {
        return scene_.groups[scene_.group_of(id)].first;
    }

    double seconds(std::uint64_t steps) const {
        return static_cast<double>(steps) / scene_.settings.rate;
    }

    std::string moment(std::uint64_t step) const {
        return fmt::format("step {} ({:.4g} s)", step, seconds(step));
    }

    void find_nearest(const World& world) {
        for (const BodyId a : second_.changed.empty() ? first_.changed : first_.bodies) {
            const BodyState one = motion_of(world, a);
            const bool has_changed = std::ranges::binary_search(first_.changed, a);
            for (const BodyId b : has_changed ? second_.bodies : second_.changed) {
                const BodyState other = motion_of(world, b);
                if (a == b || one.removed || other.removed) continue;
                approach_.add(world.step_count(), a, one, b, other);
            }
        }
    }

    double distance_to_region(const World& world, BodyId body) const {
        const Bounds& region = expectation_.region;
        const Vec2 at = motion_of(world, body).pose.position;
        return length(at - Vec2{std::clamp(at.x, region.min.x, region.max.x),
                                std::clamp(at.y, region.min.y, region.max.y)});
    }

    /// About the body that is furthest outside the region now.
    std::string ending_complaint(const World& world, Sighting& sighting) const {
        std::optional<BodyId> furthest;
        for (const BodyId body : first_.bodies) {
            const double distance = distance_to_region(world, body);
            if (distance <= sighting.amount || !counts(body)) continue;
            furthest = body;
            sighting.amount = distance;
        }
        if (!furthest) return {};
        sighting.bodies = {world.name(*furthest)};
        const BodyState state = motion_of(world, *furthest);
        return fmt::format("{} {} at ({:.6g}, {:.6g}), {:.4g} outside the region", names(sighting),
                           state.removed ? "was removed" : "ended", state.pose.position.x,
                           state.pose.position.y, sighting.amount);
    }

    /// Keeps the first body to leave, when it did, and the furthest that it got.
    void find_outside(const World& world) {
        const auto excess = [&](BodyId body) { return distance_to_region(world, body); };
        if (seen_) {
            seen_->amount = std::max(seen_->amount, excess(stray_));
            return;
        }
        for (const BodyId body : first_.changed) {
            if (excess(body) == 0 || !counts(body)) continue;
            stray_ = body;
            seen_ = {world.step_count(), {world.name(body)}, excess(body)};
            return;
        }
    }

    /// Of the bodies that have not come to rest; it names none if all have.
    Sighting fastest(const World& world) const {
        Sighting found{.step = world.step_count()};
        for (const BodyId body : first_.bodies) {
            const std::optional<LastMove> move = record_.last_move(world, body);
            if (!move || seconds(world.step_count() - move->step) >= settling_seconds) continue;
            const double speed = speed_of(move->state);
            if (found.bodies.empty() || speed > found.amount)
                found = {move->step, {world.name(body)}, speed};
        }
        return found;
    }

    /// Empty if the expectation is met. Otherwise `sighting` is left as what it speaks of.
    std::string complaint(const World& world, Sighting& sighting) const {
        if (expectation_.test == Test::touch) return touch_complaint(world, sighting);
        if (expectation_.is_about_joints()) return break_complaint(sighting);
        const bool is_about_bodies = expectation_.test == Test::at_rest || has_region();
        if (is_about_bodies &&
            std::ranges::none_of(first_.bodies, [&](BodyId id) { return counts(id); }))
            return quote(expectation_.first) + " matches no body that can move";
        if (expectation_.test == Test::ends_inside) return ending_complaint(world, sighting);
        if (expectation_.test == Test::at_rest && !seen_) sighting = fastest(world);
        if (expectation_.test == Test::max_depth && record_.deepest.amount > expectation_.depth)
            sighting = record_.deepest;
        if (sighting.bodies.empty()) return {};

        const std::string who = names(sighting);
        const std::string when = moment(sighting.step);
        switch (expectation_.test) {
            case Test::never_touch:
                return fmt::format("{} touched at {}, at a speed of {:.4g}", who, when,
                                   sighting.amount);
            case Test::at_rest:
                return fmt::format("{} was still moving or turning at {}, at a speed of {:.4g}",
                                   who, when, sighting.amount);
            case Test::inside:
                return fmt::format("{} left the region at {}, and got {:.4g} outside it", who, when,
                                   sighting.amount);
            default:
                return fmt::format("{} overlapped by {:.4g} at {}, where {} is allowed", who,
                                   sighting.amount, when, expectation_.depth);
        }
    }

    /// For what has been seen: empty if that was in time.
    std::string late_complaint(std::string_view what, Sighting& sighting) const {
        if (sighting.step <= expectation_.by_step) return {};
        sighting.amount = seconds(sighting.step - expectation_.by_step);
        return fmt::format("{} at {}, {:.4g} s late", what, moment(sighting.step), sighting.amount);
    }

    /// By when something had not happened, in a run that ended at `last_step`.
    std::string deadline(std::uint64_t last_step) const {
        return expectation_.by_step < last_step ? moment(expectation_.by_step) + ", nor by the end"
                                                : moment(last_step);
    }

    std::string break_complaint(Sighting& sighting) const {
        const std::string broke = quote(sighting.joint) + " broke";
        if (expectation_.test == Test::never_break) {
            if (!seen_) return {};
            return fmt::format("{} at {}, under a force of {:.4g}", broke, moment(sighting.step),
                               sighting.amount);
        }
        if (seen_) return late_complaint(broke, sighting);
        return fmt::format("{} had not broken by {}", quote(expectation_.first),
                           deadline(sighting.step));
    }

    std::string touch_complaint(const World& world, Sighting& sighting) const {
        if (seen_) return late_complaint(names(sighting) + " first touched", sighting);
        std::string never =
            fmt::format("{} and {} had not touched by {}", quote(expectation_.first),
                        quote(expectation_.second), deadline(sighting.step));
        const std::optional<NearMiss> nearest = approach_.nearest();
        if (!nearest) return never;
        sighting = {
            nearest->step, {world.name(nearest->a), world.name(nearest->b)}, nearest->distance};
        if (sighting.amount == 0) {
            return fmt::format("{}; {} overlapped at {}, but are both static or filtered apart",
                               never, names(sighting), moment(sighting.step));
        }
        return fmt::format("{}; at their nearest, {} were {:.4g} apart, at {}", never,
                           pair_count() > 1 ? names(sighting) : "they", sighting.amount,
                           moment(sighting.step));
    }

    static std::string names(const Sighting& sighting) {
        const std::string first = quote(sighting.bodies.front());
        return sighting.bodies.size() == 1 ? first
                                           : first + " and " + quote(sighting.bodies.back());
    }

    const SceneData& scene_;
    const RunRecord& record_;
    const Expectation& expectation_;
    const Subject& first_;
    const Subject& second_;
    std::optional<Sighting> seen_;
    NearestApproach approach_;
    std::uint64_t last_look_ = 0;  ///< The step of the last search for it.
    BodyId stray_ = 0;
};

}  // namespace

std::string complaint_line(const ExpectationResult& unmet) {
    return fmt::format("{}: error: {} [{}]", to_string(unmet.location), unmet.message,
                       unmet.expect);
}

std::string to_json(const ExpectationResult& result, double rate) {
    std::string json = fmt::format(R"({{"expect": "{}", "line": {}, "met": {})", result.expect,
                                   result.location.line, result.met);
    if (result.met) return json + "}";
    json += R"(, "bodies": [)";
    for (const std::string& name : result.bodies)
        json += (&name == result.bodies.data() ? "" : ", ") + json_string(name);
    return json + fmt::format(R"(], "step": {}, "time": {}, "amount": {}, "message": {}}})",
                              result.step, static_cast<double>(result.step) / rate,
                              result.amount + 0.0, json_string(result.message));
}

bool is_at_rest(const BodyState& state, double units_per_meter) {
    constexpr double slow = 0.05;  // Metres, or radians, a second.
    if (state.asleep) return true;
    // The exact speed is dear, and is seldom needed: this is from 1 to 1.8 times it.
    const double rough =
        std::abs(state.velocity.x) + std::abs(state.velocity.y) + std::abs(state.climb);
    const double limit = slow * units_per_meter;
    return std::abs(state.angular_velocity) < slow && rough < 2 * limit &&
           (rough < limit / 2 || speed_of(state) < limit);
}

/// Files each watch under what concerns it, so that a step visits no other.
struct Judge::Impl {
    explicit Impl(std::shared_ptr<const SceneData> scene) : record{std::move(scene)} {
        watches.reserve(record.scene->expectations.size());
        for (const Expectation& each : record.scene->expectations) add(each);
    }

    void add(const Expectation& expectation) {
        const Test test = expectation.test;
        const Subject& first = subjects.of(expectation.first);
        const Subject& second = subjects.of(expectation.second);
        Watch* watch = &watches.emplace_back(record, expectation, first, second);
        if (test == Test::touch || test == Test::never_touch)
            by_meeting[{&first, &second}].push_back(watch);
        if (test == Test::touch || test == Test::inside) by_subject[&first].push_back(watch);
        if (test == Test::touch) by_subject[&second].push_back(watch);
        if (expectation.is_about_joints()) by_break[&first].push_back(watch);
        if (test == Test::at_rest) {
            by_deadline.emplace(expectation.by_step, watch);
            record.last_moves.resize(subjects.followed_count());
        }
    }

    void see_meetings(const World& world, std::span<const Event> events) {
        for (const Event& event : events) {
            if (by_meeting.empty()) return;
            if (event.type != EventType::begin) continue;
            const std::string a = world.name(event.a, event.particle_a);
            const std::string b = world.name(event.b, event.particle_b);
            const auto meet = [&](SubjectPair pair, const std::string& one,
                                  const std::string& other) {
                const auto waiting = by_meeting.extract(pair);
                if (!waiting) return;
                for (Watch* watch : waiting.mapped())
                    watch->see_event({world.step_count(), {one, other}, event.speed});
            };
            const std::vector<const Subject*> of_a = subjects.matching(a);
            const std::vector<const Subject*> of_b = subjects.matching(b);
            for (const Subject* one : of_a)
                for (const Subject* other : of_b) meet({one, other}, a, b);
            for (const Subject* one : of_b)
                for (const Subject* other : of_a) meet({one, other}, b, a);
        }
    }

    void see_breaks(const World& world, std::span<const JointBreak> breaks) {
        for (const JointBreak& each : breaks) {
            if (by_break.empty()) return;
            const JointSettings& joint = world.joint(each.joint);
            Sighting sighting{world.step_count(), {}, length(each.force), joint.name};
            if (joint.a) sighting.bodies.push_back(world.name(*joint.a));
            sighting.bodies.push_back(world.name(joint.b));
            for (const Subject* subject : subjects.matching(joint.name)) {
                if (const auto waiting = by_break.extract(subject))
                    for (Watch* watch : waiting.mapped()) watch->see_event(sighting);
            }
        }
    }

    void see_changes(const StepReport& step) {
        const World& world = step.world;
        subjects.find_changes(step);
        for (const Subject* subject : subjects.changed()) {
            if (const auto found = by_subject.find(subject); found != by_subject.end())
                std::erase_if(found->second,
                              [&](Watch* watch) { return !watch->see_changes(world); });
        }
        if (record.last_moves.empty()) return;
        for (const BodyId body : subjects.changed_bodies())
            record.last_moves[subjects.place_of(body)] = record.last_move(world, body);
        const auto [first, last] = by_deadline.equal_range(world.step_count());
        for (auto due = first; due != last; ++due) due->second->see_deadline(world);
    }

    void see_overlap(const World& world) {
        const std::optional<Overlap> overlap = world.deepest_overlap();
        if (!overlap || overlap->depth <= record.deepest.amount) return;
        record.deepest = {
            world.step_count(), {world.name(overlap->a), world.name(overlap->b)}, overlap->depth};
    }

    using SubjectPair = std::pair<const Subject*, const Subject*>;

    RunRecord record;
    Subjects& subjects = record.subjects;
    std::vector<Watch> watches;
    std::map<SubjectPair, std::vector<Watch*>> by_meeting;  ///< Until they first meet.
    std::unordered_map<const Subject*, std::vector<Watch*>> by_subject;
    std::unordered_map<const Subject*, std::vector<Watch*>> by_break;  ///< Until the first.
    std::multimap<std::uint64_t, Watch*> by_deadline;
};

Judge::Judge(std::shared_ptr<const SceneData> scene)
    : impl_(scene->expectations.empty() ? nullptr : std::make_unique<Impl>(std::move(scene))) {}

Judge::Judge(Judge&& other) noexcept = default;
Judge& Judge::operator=(Judge&& other) noexcept = default;
Judge::~Judge() = default;

bool Judge::follows_bodies() const { return impl_ && impl_->subjects.follows_bodies(); }

void Judge::watch(const StepReport& step) {
    if (!impl_) return;
    impl_->see_meetings(step.world, step.events);
    impl_->see_breaks(step.world, step.breaks);
    impl_->see_overlap(step.world);
    if (follows_bodies()) impl_->see_changes(step);
}

std::vector<ExpectationResult> Judge::results(const World& world) const {
    std::vector<ExpectationResult> results;
    if (!impl_) return results;
    results.reserve(impl_->watches.size());
    for (const Watch& each : impl_->watches) results.push_back(each.result(world));
    return results;
}

struct Expectations::Impl : Judge {
    using Judge::Judge;
};

Expectations::Expectations(const Scene& scene) : impl_(std::make_unique<Impl>(scene.data_)) {}
Expectations::Expectations(Expectations&& other) noexcept = default;
Expectations& Expectations::operator=(Expectations&& other) noexcept = default;
Expectations::~Expectations() = default;

void Expectations::watch(const World& world) {
    std::vector<BodyId> stepped;
    if (impl_->follows_bodies()) stepped = world.stepped_bodies();
    impl_->watch({.world = world, .stepped = stepped});
}

std::vector<ExpectationResult> Expectations::results(const World& world) const {
    return impl_->results(world);
}

}  // namespace shapekit
