#include "collide_input.h"

#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <fmt/core.h>

#include <cmath>

#include "output.h"

namespace shapekit::tool {
namespace {

Vec2 placed(Vec2 point, const Pose& pose) {
    const double cos = std::cos(pose.angle);
    const double sin = std::sin(pose.angle);
    return Vec2{cos * point.x - sin * point.y, sin * point.x + cos * point.y} + pose.position;
}

Result<SceneColliders> scene_colliders(std::string content, const CollideFile& file,
                                       const CheckOptions& check, PairChoice choice) {
    const std::string name = input_name(file.path);
    if (file.at != Pose{} || !file.body.empty())
        return Error{Errc::invalid_argument,
                     fmt::format("{} is a scene, and --at and --body are for shape files", name)};
    const Result<SceneFile> parsed = SceneFile::parse(std::move(content), name, check);
    if (!parsed) return parsed.error();
    const Result<Scene> scene = parsed->build();
    if (!scene) return scene.error();
    report(scene->findings());
    return colliders_of(*scene, choice);
}

/// Which way y points in a file that has been loaded with `options`.
YAxis axis_of(std::string_view content, const std::string& name, const LoadOptions& options) {
    if (options.check.y_axis) return *options.check.y_axis;
    if (!format_of(content, name).native) return YAxis::up;
    // Plain text that never names the key needs no second reading.
    if (content.find('\0') == std::string_view::npos &&
        content.find("y_axis") == std::string_view::npos)
        return YAxis::up;
    LoadOptions lenient;
    lenient.body = options.body;
    const Result<CheckedAsset> read = read_asset(content, name, lenient, Repair::fixable);
    return read ? read->asset.y_axis : YAxis::up;
}

}  // namespace

Result<FileColliders> load_colliders(const CollideFile& file, ShapeFlags& flags,
                                     PairChoice choice) {
    Result<std::string> content = read_input(file.path);
    if (!content) return content.error();
    const Result<CheckOptions> check = flags.check_options(file.path);
    if (!check) return check.error();
    if (is_scene(*content, file.path)) {
        Result<SceneColliders> bodies = scene_colliders(std::move(*content), file, *check, choice);
        if (!bodies) return bodies.error();
        return FileColliders{std::move(*bodies), true};
    }

    const LoadOptions options{.check = *check, .body = file.body, .importing = flags.importing()};
    const Result<Loaded> loaded = load_content(*content, input_name(file.path), options);
    if (!loaded) return loaded.error();
    report(loaded->findings);
    FileColliders result;
    if (file.wants_axis) result.y_axis = axis_of(*content, input_name(file.path), options);
    for (const LoadedBody& body : loaded->bodies) {
        const Pose pose{placed(body.pose.position, file.at), body.pose.angle + file.at.angle};
        result.bodies.colliders.push_back({body.compound, pose});
        result.bodies.names.push_back(body.name);
    }
    return result;
}

Result<Collider> as_one(const SceneColliders& bodies) {
    if (bodies.colliders.size() == 1) return bodies.colliders[0];
    const Vec2 origin = bodies.colliders[0].pose.position;
    std::vector<Piece> pieces;
    for (const Collider& body : bodies.colliders) {
        const std::size_t first_shape = pieces.empty() ? 0 : pieces.back().shape + 1;
        const Pose pose{body.pose.position - origin, body.pose.angle};
        for (Piece piece : body.shape.pieces()) {
            for (Vec2& vertex : piece.vertices) vertex = placed(vertex, pose);
            piece.center = placed(piece.center, pose);
            piece.shape += first_shape;
            pieces.push_back(std::move(piece));
        }
    }
    const Result<Compound> compound = Compound::from_pieces(std::move(pieces));
    if (!compound) return compound.error();
    return Collider{*compound, {origin}};
}

}  // namespace shapekit::tool
