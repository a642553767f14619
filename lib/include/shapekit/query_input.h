#pragma once

#include <shapekit/asset.h>
#include <shapekit/check.h>
#include <shapekit/export.h>
#include <shapekit/query.h>
#include <shapekit/result.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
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

struct ColliderOptions {
    LoadOptions load;  ///< A scene takes only its `check`.
    Pose at;           ///< Moves all the bodies of a shape file together.
    /// Whether a shape file gives one collider, named after it, whose shapes are numbered on from
    /// body to body.
    bool as_one = false;
    PairChoice pairs = PairChoice::interacting;  ///< For a scene.
};

struct FileColliders {
    SceneColliders bodies;
    Findings findings;  ///< What was repaired or left out, as warnings.
    bool is_scene = false;
    YAxis y_axis = YAxis::up;  ///< Of a shape file that was read `as_one`.
};

/// The bodies in the `content` of a scene or a shape file. Fails as `load_content` or `load_scene`
/// does, and with `Errc::invalid_argument` if a scene is given a pose or a body to take.
[[nodiscard]] SHAPEKIT_API Result<FileColliders> read_colliders(
    std::string content, const std::string& name, const ColliderOptions& options = {});

struct ColliderHit {
    std::size_t collider = 0;  ///< Its place in the list.
    RayHit hit;
};

/// What `cast_ray` gives for the colliders as one solid, so a face between flush ones is no
/// surface.
[[nodiscard]] SHAPEKIT_API std::optional<ColliderHit> first_hit(std::span<const Collider> colliders,
                                                                Vec2 origin, Vec2 reach);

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

/// Is given what `read_query` makes of a line, and says whether to go on.
using QueryTaker = std::function<bool(const Result<Query>& query, const Location& place)>;

/// Reads each line of a query file that is not blank. Fails only if `content` is not text.
[[nodiscard]] SHAPEKIT_API Result<void> read_queries(std::string_view content,
                                                     const std::string& name,
                                                     const CheckOptions& check,
                                                     const QueryTaker& take);

}  // namespace shapekit
