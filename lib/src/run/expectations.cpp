#include <fmt/core.h>
#include <shapekit/expectations.h>
#include <shapekit/query.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>

#include "base/findings.h"
#include "base/name_pattern.h"
#include "base/words.h"
#include "geometry/vector.h"
#include "scene/keys.h"
#include "scene/scene_data.h"

namespace shapekit {
namespace {

using Test = Expectation::Test;

/// Something that bears on an expectation.
struct Sighting {
    std::uint64_t step = 0;
    std::vector<std::string> bodies;
    double amount = 0;
};

/// A begin event with its names, which are spelt once for all the watches.
struct NamedBegin {
    std::string a;
    std::string b;
    double speed = 0;
};

/// When a body was last not at rest, and its speed then.
struct LastMove {
    std::uint64_t step = 0;
    double speed = 0;
};

double speed_of(const BodyState& state) {
    return std::hypot(state.velocity.x, state.velocity.y, state.climb);
}

/// The distance between two bodies. In the side view every elevation is 0.
double gap(const BodySettings& a, const BodyState& at_a, const BodySettings& b,
           const BodyState& at_b) {
    const double rise = at_b.elevation - at_a.elevation;
    return std::hypot(collide(a.shape, at_a.pose, b.shape, at_b.pose).distance,
                      std::max({rise - a.height, -rise - b.height, 0.0}));
}

/// Follows one expectation through a run.
class Watch {
public:
    Watch(const SceneData& scene, const Expectation& expectation)
        : scene_(scene), expectation_(expectation) {
        if (expectation.test == Test::never_touch || expectation.test == Test::max_depth) return;
        first_ = matching(expectation.first);
        if (expectation.test == Test::touch) second_ = matching(expectation.second);
        if (expectation.test == Test::at_rest) last_moves_.resize(first_.size());
        if (expectation.test == Test::inside && has_wildcards(expectation.first))
            std::erase_if(first_,
                          [&](BodyId id) { return settings_of(id).type == BodyType::fixed; });
    }

    bool awaits_meeting() const {
        return !seen_ &&
               (expectation_.test == Test::touch || expectation_.test == Test::never_touch);
    }

    void see(const NamedBegin& meeting, std::uint64_t step) {
        const auto in_order = [&](const std::string& a, const std::string& b) {
            if (!matches_name(expectation_.first, a) || !matches_name(expectation_.second, b))
                return;
            seen_ = {step, {a, b}, meeting.speed};
        };
        if (awaits_meeting()) in_order(meeting.a, meeting.b);
        if (awaits_meeting()) in_order(meeting.b, meeting.a);
    }

    void see(const World& world) {
        if (expectation_.test == Test::touch && !seen_) find_nearest(world);
        if (expectation_.test == Test::inside) find_outside(world);
        if (expectation_.test == Test::max_depth) find_deepest(world);
        if (expectation_.test == Test::at_rest && !seen_) find_moving(world);
    }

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
    std::vector<BodyId> matching(const std::string& pattern) const {
        std::vector<BodyId> bodies;
        for (const BodyGroup& group : scene_.groups) {
            for (std::uint32_t copy = 0; copy < group.count; ++copy) {
                if (matches_name(pattern, group.name(copy)))
                    bodies.push_back(group.first_id + copy);
            }
        }
        return bodies;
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

    /// Only to say how near a miss was, so it is not worth many pairs.
    void find_nearest(const World& world) {
        constexpr std::size_t most_pairs = 256;
        if (first_.size() * second_.size() > most_pairs) return;
        for (const BodyId a : first_) {
            for (const BodyId b : second_) {
                const BodyState one = world.state(a);
                const BodyState other = world.state(b);
                if (a == b || one.removed || other.removed) continue;
                const double distance = gap(settings_of(a), one, settings_of(b), other);
                if (nearest_ && distance >= nearest_->amount) continue;
                nearest_ = {world.step_count(), {world.name(a), world.name(b)}, distance};
            }
        }
    }

    /// Keeps the first body to leave, when it did, and the furthest that it got.
    void find_outside(const World& world) {
        const Bounds& region = expectation_.region;
        const auto excess = [&](BodyId body) {
            const Vec2 at = world.state(body).pose.position;
            return length(at - Vec2{std::clamp(at.x, region.min.x, region.max.x),
                                    std::clamp(at.y, region.min.y, region.max.y)});
        };
        if (seen_) {
            seen_->amount = std::max(seen_->amount, excess(stray_));
            return;
        }
        for (const BodyId body : first_) {
            if (excess(body) == 0) continue;
            stray_ = body;
            seen_ = {world.step_count(), {world.name(body)}, excess(body)};
            return;
        }
    }

    void find_deepest(const World& world) {
        const std::optional<Overlap> overlap = world.deepest_overlap();
        if (!overlap || overlap->depth <= (seen_ ? seen_->amount : expectation_.depth)) return;
        seen_ = {
            world.step_count(), {world.name(overlap->a), world.name(overlap->b)}, overlap->depth};
    }

    std::optional<LastMove> last_move(const World& world, std::size_t index) const {
        const BodyState state = world.state(first_[index]);
        if (state.removed || state.asleep) return std::nullopt;
        if (is_at_rest(state, scene_.settings.units_per_meter)) return last_moves_[index];
        return LastMove{world.step_count(), speed_of(state)};
    }

    void find_moving(const World& world) {
        for (std::size_t i = 0; i < first_.size(); ++i) last_moves_[i] = last_move(world, i);
        if (world.step_count() == expectation_.by_step) seen_ = fastest(world);
    }

    /// Of the bodies that have not come to rest; it names none if all have.
    Sighting fastest(const World& world) const {
        constexpr double settling = 0.1;  // Seconds. The top of a throw is slow for less.
        Sighting found{.step = world.step_count()};
        for (std::size_t i = 0; i < first_.size(); ++i) {
            const std::optional<LastMove> move = last_move(world, i);
            if (!move || seconds(world.step_count() - move->step) >= settling) continue;
            if (found.bodies.empty() || move->speed > found.amount)
                found = {move->step, {world.name(first_[i])}, move->speed};
        }
        return found;
    }

    /// Empty if the expectation is met. Otherwise `sighting` is left as what it speaks of.
    std::string complaint(const World& world, Sighting& sighting) const {
        if (expectation_.test == Test::touch) return touch_complaint(sighting);
        const bool is_about_bodies =
            expectation_.test == Test::at_rest || expectation_.test == Test::inside;
        if (is_about_bodies && first_.empty())
            return quote(expectation_.first) + " matches no body that can move";
        if (expectation_.test == Test::at_rest && !seen_) sighting = fastest(world);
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

    std::string touch_complaint(Sighting& sighting) const {
        if (seen_) {
            if (sighting.step <= expectation_.by_step) return {};
            sighting.amount = seconds(sighting.step - expectation_.by_step);
            return fmt::format("{} first touched at {}, {:.4g} s late", names(sighting),
                               moment(sighting.step), sighting.amount);
        }
        const std::uint64_t deadline = std::min(expectation_.by_step, sighting.step);
        std::string never =
            fmt::format("{} and {} had not touched by {}{}", quote(expectation_.first),
                        quote(expectation_.second), moment(deadline),
                        deadline < sighting.step ? ", nor by the end" : "");
        if (!nearest_) return never;
        sighting = *nearest_;
        if (sighting.amount == 0) {
            return fmt::format("{}; {} overlapped at {}, but are both static or filtered apart",
                               never, names(sighting), moment(sighting.step));
        }
        const bool has_many = first_.size() * second_.size() > 1;
        return fmt::format("{}; at their nearest, {} were {:.4g} apart, at {}", never,
                           has_many ? names(sighting) : "they", sighting.amount,
                           moment(sighting.step));
    }

    static std::string names(const Sighting& sighting) {
        const std::string first = quote(sighting.bodies.front());
        return sighting.bodies.size() == 1 ? first
                                           : first + " and " + quote(sighting.bodies.back());
    }

    const SceneData& scene_;
    const Expectation& expectation_;
    std::vector<BodyId> first_;  ///< The bodies that each pattern matches.
    std::vector<BodyId> second_;
    std::vector<std::optional<LastMove>> last_moves_;  ///< For `at_rest`: of each of `first_`.
    std::optional<Sighting> seen_;
    std::optional<Sighting> nearest_;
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
    return state.asleep ||
           (speed_of(state) < slow * units_per_meter && std::abs(state.angular_velocity) < slow);
}

struct Expectations::Impl {
    std::shared_ptr<const SceneData> scene;
    std::vector<Watch> watches;
};

Expectations::Expectations(const Scene& scene) : impl_(std::make_unique<Impl>()) {
    if (scene.data_->expectations.empty()) return;
    impl_->scene = scene.data_;
    for (const Expectation& each : scene.data_->expectations)
        impl_->watches.emplace_back(*scene.data_, each);
}

Expectations::Expectations(Expectations&& other) noexcept = default;
Expectations& Expectations::operator=(Expectations&& other) noexcept = default;
Expectations::~Expectations() = default;

void Expectations::watch(const World& world) {
    std::vector<Watch>& watches = impl_->watches;
    if (std::ranges::any_of(watches, &Watch::awaits_meeting)) {
        for (const Event& event : world.events()) {
            if (event.type != EventType::begin) continue;
            const NamedBegin meeting{world.name(event.a, event.particle_a),
                                     world.name(event.b, event.particle_b), event.speed};
            for (Watch& each : watches) each.see(meeting, world.step_count());
        }
    }
    for (Watch& each : watches) each.see(world);
}

std::vector<ExpectationResult> Expectations::results(const World& world) const {
    std::vector<ExpectationResult> results;
    results.reserve(impl_->watches.size());
    for (const Watch& each : impl_->watches) results.push_back(each.result(world));
    return results;
}

}  // namespace shapekit
