#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "run/step_report.h"
#include "scene/pattern_index.h"
#include "scene/scene_data.h"

namespace shapekit {

/// Between more pairs of bodies than this, a `touch` does not look for the nearest miss.
inline constexpr std::uint32_t most_measured_pairs = 256;

/// What one name or glob in a scene's expectations stands for, however many of them use it.
struct Subject {
    std::string_view pattern;
    bool is_followed = false;   ///< Whether more than its events matter.
    bool needs_static = false;  ///< Whether every static body that it matches has to be judged.
    /// In rising order, if it is followed. It may leave out static ones beyond
    /// `most_measured_pairs`.
    std::vector<BodyId> bodies;
    std::vector<BodyId> changed;  ///< Those of them that the last step may have changed.
};

/// The subjects of a scene, which must outlive this. Static and sleeping bodies cost a step
/// nothing.
class Subjects {
public:
    explicit Subjects(const SceneData& scene);

    /// `pattern` is the `first` or `second` of one of the scene's expectations.
    const Subject& of(std::string_view pattern) const { return subjects_[ids_.at(pattern)]; }

    std::vector<const Subject*> matching(std::string_view name) const;

    bool follows_bodies() const { return !followers_.empty(); }

    /// The followed bodies are numbered from 0.
    std::size_t followed_count() const { return followers_.size(); }
    std::size_t place_of(BodyId followed) const { return places_[followed] - 1; }

    /// Call after each step. At the first call all count as changed.
    void find_changes(const StepReport& step);

    /// The followed bodies that the last step may have changed, and their subjects.
    std::span<const BodyId> changed_bodies() const { return changed_bodies_; }
    std::span<Subject* const> changed() const { return changed_; }

private:
    Subject& add(std::string_view pattern);
    std::uint32_t copies_to_follow(const BodyGroup& group) const;
    std::vector<BodyId> bodies_to_follow(const SceneData& scene) const;
    void follow(BodyId body, std::string_view name);

    std::vector<Subject> subjects_;
    std::unordered_map<std::string_view, std::uint32_t> ids_;  ///< In `subjects_`.
    PatternIndex index_;
    std::vector<std::uint32_t> places_;             ///< By body: 0, or one more than its place.
    std::vector<std::vector<Subject*>> followers_;  ///< By place.
    std::vector<BodyId> awake_;                     ///< Of the followed bodies, in rising order.
    std::vector<BodyId> changed_bodies_;
    std::vector<Subject*> changed_;
};

}  // namespace shapekit
