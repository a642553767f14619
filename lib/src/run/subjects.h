#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scene/pattern_index.h"
#include "scene/scene_data.h"

namespace shapekit {

/// What one name or glob in a scene's expectations stands for, however many of them use it.
struct Subject {
    std::string_view pattern;
    bool is_followed = false;     ///< Whether more than its events matter.
    std::vector<BodyId> bodies;   ///< In rising order, if it is followed.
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

    /// Call after each step, with the bodies that it moved. At the first call all count as changed.
    void find_changes(const World& world, std::span<const BodyId> stepped);

    /// The followed bodies that the last step may have changed, and their subjects.
    std::span<const BodyId> changed_bodies() const { return changed_bodies_; }
    std::span<Subject* const> changed() const { return changed_; }

private:
    void add(std::string_view pattern, bool is_followed);
    void follow(BodyId body, std::string_view name);

    std::vector<Subject> subjects_;
    std::unordered_map<std::string_view, std::uint32_t> ids_;  ///< In `subjects_`.
    PatternIndex index_;
    std::vector<std::vector<Subject*>> followers_;  ///< By body, up to the last that has any.
    std::vector<BodyId> awake_;                     ///< Of the followed bodies, in rising order.
    std::vector<BodyId> changed_bodies_;
    std::vector<Subject*> changed_;
};

}  // namespace shapekit
