#include "run/subjects.h"

#include <algorithm>
#include <iterator>

#include "base/name_pattern.h"
#include "run/body_search.h"
#include "world/motion.h"

namespace shapekit {

Subjects::Subjects(const SceneData& scene) {
    for (const Expectation& each : scene.expectations) {
        const bool follows = each.test != Expectation::Test::never_touch && !each.is_about_joints();
        const bool has_region =
            each.test == Expectation::Test::inside || each.test == Expectation::Test::ends_inside;
        for (const std::string* pattern : {&each.first, &each.second}) {
            Subject& subject = add(*pattern);
            subject.is_followed |= follows && !pattern->empty();
            subject.needs_static |= has_region && !has_wildcards(*pattern);
        }
    }
    if (std::ranges::none_of(subjects_, &Subject::is_followed)) return;
    std::string question;
    for (const Subject& subject : subjects_) {
        if (subject.is_followed)
            question.append(subject.needs_static ? "all " : "some ").append(subject.pattern) +=
                '\0';
    }
    for (const BodyId body :
         scene.memo->bodies(question, [&] { return bodies_to_follow(scene); })) {
        const BodyGroup& group = scene.group_with(body);
        follow(body, group.name(body - group.first_id));
    }
}

std::vector<BodyId> Subjects::bodies_to_follow(const SceneData& scene) const {
    std::vector<BodyId> bodies;
    std::unordered_map<const Subject*, std::size_t> taken;
    for (const BodyGroup& group : scene.groups.all()) {
        const std::uint32_t count = copies_to_follow(group);
        for (std::uint32_t copy = 0; copy < count; ++copy) {
            bool is_wanted = false;
            for (const Subject* subject : matching(group.name(copy))) {
                is_wanted |= subject->is_followed &&
                             (group.first.type != BodyType::fixed || subject->needs_static ||
                              taken[subject]++ <= most_measured_pairs);
            }
            if (is_wanted) bodies.push_back(group.first_id + copy);
        }
    }
    return bodies;
}

/// Spares a run the names of all the tiles of a level, where the first few give the same results.
std::uint32_t Subjects::copies_to_follow(const BodyGroup& group) const {
    if (group.first.type != BodyType::fixed || group.count <= most_measured_pairs)
        return group.count;
    std::uint32_t count = 0;
    for (const Subject& subject : subjects_) {
        if (!subject.is_followed) continue;
        const CopiesMatched matched = copies_matched(subject.pattern, group.first.name);
        if (matched == CopiesMatched::none) continue;
        if (matched == CopiesMatched::some || subject.needs_static) return group.count;
        count = most_measured_pairs + 1;
    }
    return count;
}

Subject& Subjects::add(std::string_view pattern) {
    const auto [id, is_new] =
        ids_.try_emplace(pattern, static_cast<std::uint32_t>(subjects_.size()));
    if (is_new) {
        subjects_.push_back({.pattern = pattern});
        index_.add(pattern, id->second);
    }
    return subjects_[id->second];
}

void Subjects::follow(BodyId body, std::string_view name) {
    for (const std::uint32_t id : index_.candidates(name)) {
        Subject& subject = subjects_[id];
        if (!subject.is_followed || !matches_name(subject.pattern, name)) continue;
        subject.bodies.push_back(body);
        if (body >= places_.size()) {
            awake_.push_back(body);
            followers_.emplace_back();
            places_.resize(body + 1);
            places_[body] = static_cast<std::uint32_t>(followers_.size());
        }
        followers_.back().push_back(&subject);
    }
}

std::vector<const Subject*> Subjects::matching(std::string_view name) const {
    std::vector<const Subject*> found;
    for (const std::uint32_t id : index_.candidates(name))
        if (matches_name(subjects_[id].pattern, name)) found.push_back(&subjects_[id]);
    return found;
}

void Subjects::find_changes(const StepReport& step) {
    const World& world = step.world;
    const auto is_followed = [&](BodyId body) {
        return body < places_.size() && places_[body] != 0;
    };
    changed_bodies_.clear();
    std::ranges::set_union(awake_, step.stepped, std::back_inserter(changed_bodies_));
    // A hit can change a sleeping body once the engine has stepped.
    const std::ptrdiff_t sorted = std::ssize(changed_bodies_);
    for (const Event& event : step.events) {
        if (event.type != EventType::begin) continue;
        for (const BodyId body : {event.a, event.b})
            if (is_followed(body) && world.type(body) != BodyType::fixed)
                changed_bodies_.push_back(body);
    }
    std::sort(changed_bodies_.begin() + sorted, changed_bodies_.end());
    std::ranges::inplace_merge(changed_bodies_, changed_bodies_.begin() + sorted);
    changed_bodies_.erase(std::ranges::unique(changed_bodies_).begin(), changed_bodies_.end());
    std::erase_if(changed_bodies_, [&](BodyId body) { return !is_followed(body); });

    for (Subject* subject : changed_) subject->changed.clear();
    changed_.clear();
    awake_.clear();
    for (const BodyId body : changed_bodies_) {
        for (Subject* subject : followers_[place_of(body)]) {
            if (subject->changed.empty()) changed_.push_back(subject);
            subject->changed.push_back(body);
        }
        const BodyState state = motion_of(world, body);
        if (!state.asleep && !state.removed && world.type(body) != BodyType::fixed)
            awake_.push_back(body);
    }
}

}  // namespace shapekit
