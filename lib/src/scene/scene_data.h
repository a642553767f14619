#pragma once

#include <shapekit/world.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/actions.h"
#include "scene/memo.h"
#include "scene/patched.h"

namespace shapekit {

/// One item of `bodies`: a body, or all the copies that `repeat` makes of it.
struct BodyGroup {
    BodySettings first;  ///< Its name lacks the number.
    BodyId first_id = 0;
    std::uint32_t count = 1;
    std::uint32_t columns = 0;  ///< 0 for copies along a line, each `offset` from the last.
    std::optional<std::uint64_t> first_number;  ///< If the names are numbered.
    Vec2 offset;
    std::shared_ptr<const Script> script;  ///< Null without actions.

    Pose pose(std::uint32_t copy) const;
    std::string name(std::uint32_t copy) const;
    BodySettings body(std::uint32_t copy) const;
};

struct SceneEmitter {
    EmitterSettings settings;
    bool fires_at_start = false;
};

/// One item of `expect`.
struct Expectation {
    enum class Test : std::uint8_t {
        touch,
        never_touch,
        at_rest,
        inside,
        max_depth,
        ends_inside,
        never_break,
        breaks
    };
    static constexpr std::size_t test_count = 8;

    Test test = Test::touch;
    Location location;
    std::string first;  ///< Globs.
    std::string second;
    std::uint64_t by_step = std::numeric_limits<std::uint64_t>::max();
    Bounds region;
    double depth = 0;

    /// Whether `first` names joints.
    bool is_about_joints() const { return test == Test::never_break || test == Test::breaks; }
};

struct SceneData {
    WorldSettings settings;
    std::uint64_t steps = 600;
    /// Those that it shares with another scene are static, and have no actions.
    Patched<BodyGroup> groups;
    std::vector<JointSettings> joints;  ///< By id.
    std::vector<SceneEmitter> emitters;
    std::vector<Expectation> expectations;
    Findings findings;
    std::vector<std::string> files;
    /// It holds ids, so a copy that renumbers its bodies needs a new one.
    std::shared_ptr<SceneMemo> memo = std::make_shared<SceneMemo>();

    std::size_t body_count() const {
        const std::vector<BodyGroup>& all = groups.base();
        return all.empty() ? 0 : all.back().first_id + std::size_t{all.back().count};
    }

    /// The index in `groups` of a body that exists.
    std::size_t group_of(BodyId body) const;

    const BodyGroup& group_with(BodyId body) const { return groups[group_of(body)]; }

    bool has_terrain() const {
        return settings.view == View::map || !settings.terrain.points.empty();
    }
};

class Scene;
const std::shared_ptr<const SceneData>& data_of(const Scene& scene);

}  // namespace shapekit
