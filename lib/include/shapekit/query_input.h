#pragma once

#include <shapekit/check.h>
#include <shapekit/export.h>
#include <shapekit/query.h>
#include <shapekit/result.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What files give the queries of query.h to work on.

namespace shapekit {

class Scene;

/// A scene's bodies as they start, in scene order, after the side view's terrain if there is any.
struct SceneColliders {
    std::vector<Collider> colliders;
    std::vector<std::string> names;  ///< One for each collider.
    PairOptions options;  ///< Leaves out the map view's pairs whose heights do not overlap.
};

enum class PairChoice : std::uint8_t {
    interacting,  ///< Not two static bodies, nor a pair that a filter keeps apart.
    all,
};

/// Fails as `Scene::start` does.
[[nodiscard]] SHAPEKIT_API Result<SceneColliders> colliders_of(
    const Scene& scene, PairChoice choice = PairChoice::interacting);

/// One line of a query file.
struct Query {
    struct Side {
        std::string name;
        Compound shape;
        Pose pose;
    };

    Side a;
    Side b;
    std::optional<Vec2> move;  ///< Of a.
    Findings findings;         ///< The errors that were repaired, as warnings.
};

/// Reads a JSON object, as shapekit-collide(1) describes it, that was written at `place`.
/// Fails with `Errc::invalid_input` and the findings.
[[nodiscard]] SHAPEKIT_API Result<Query> read_query(std::string_view line, const Location& place,
                                                    const CheckOptions& check = {});

}  // namespace shapekit
