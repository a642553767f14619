#include "run/subjects.h"

#include <algorithm>
#include <iterator>

#include "base/name_pattern.h"
#include "world/motion.h"

namespace shapekit {

Subjects::Subjects(const SceneData& scene) {
    for (const Expectation& each : scene.expectations) {
        const bool follows = each.test != Expectation::Test::never_touch && !each.is_about_joints();
        for (const std::string* pattern : {&each.first, &each.second})
            add(*pattern, follows && !pattern->empty());
    }
    if (std::ranges::none_of(subjects_, &Subject::is_followed)) return;
    for (const BodyGroup& group : scene.groups) {
        for (std::uint32_t copy = 0; copy < group.count; ++copy)
            follow(group.first_id + copy, group.name(copy));
    }
}

void Subjects::add(std::string_view pattern, bool is_followed) {
    const auto [id, is_new] =
        ids_.try_emplace(pattern, static_cast<std::uint32_t>(subjects_.size()));
    if (is_new) {
        subjects_.push_back({.pattern = pattern});
        index_.add(pattern, id->second);
    }
    subjects_[id->second].is_followed |= is_followed;
}

void Subjects::follow(BodyId body, std::string_view name) {
    for (const std::uint32_t id : index_.candidates(name)) {
        Subject& subject = subjects_[id];
        if (!subject.is_followed || !matches_name(subject.pattern, name)) continue;
        subject.bodies.push_back(body);
        followers_.resize(body + 1);
        if (followers_[body].empty()) awake_.push_back(body);
        followers_[body].push_back(&subject);
    }
}

std::vector<const Subject*> Subjects::matching(std::string_view name) const {
    std::vector<const Subject*> found;
    for (const std::uint32_t id : index_.candidates(name))
        if (matches_name(subjects_[id].pattern, name)) found.push_back(&subjects_[id]);
    return found;
}

void Subjects::find_changes(const World& world, std::span<const BodyId> stepped) {
    const auto is_followed = [&](BodyId body) {
        return body < followers_.size() && !followers_[body].empty();
    };
    changed_bodies_.clear();
    std::ranges::set_union(awake_, stepped, std::back_inserter(changed_bodies_));
    // A hit can change a sleeping body once the engine has stepped.
    const std::ptrdiff_t sorted = std::ssize(changed_bodies_);
    for (const Event& event : world.events()) {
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
        for (Subject* subject : followers_[body]) {
            if (subject->changed.empty()) changed_.push_back(subject);
            subject->changed.push_back(body);
        }
        const BodyState state = motion_of(world, body);
        if (!state.asleep && !state.removed && world.type(body) != BodyType::fixed)
            awake_.push_back(body);
    }
}

}  // namespace shapekit
