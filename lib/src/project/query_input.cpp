#include <shapekit/query_input.h>
#include <shapekit/scene.h>

#include <algorithm>

#include "base/findings.h"
#include "base/unicode.h"
#include "collide/query.h"
#include "geometry/vector.h"
#include "text/document.h"

namespace shapekit {
namespace {

Vec2 at_pose(Vec2 point, const Pose& pose) {
    return Rotation::of(pose.angle)(point) + pose.position;
}

Result<FileColliders> scene_colliders(std::string content, const std::string& name,
                                      const ColliderOptions& options) {
    if (options.at != Pose{} || !options.load.body.empty())
        return bad_argument(name + " is a scene, and --at and --body are for shape files");
    Result<SceneFile> parsed = SceneFile::parse(std::move(content), name, options.load.check);
    if (parsed) parsed = parsed->importing(options.load.importing);
    if (!parsed) return parsed.error();
    const Result<Scene> scene = parsed->build();
    if (!scene) return scene.error();
    Result<SceneColliders> bodies = colliders_of(*scene, options.pairs);
    if (!bodies) return bodies.error();
    return FileColliders{*std::move(bodies), scene->findings(), true};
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

Result<Collider> as_one(std::span<const Collider> bodies) {
    if (bodies.size() == 1) return bodies[0];
    const Vec2 origin = bodies[0].pose.position;
    std::vector<Piece> pieces;
    for (const Collider& body : bodies) {
        const std::size_t first_shape = pieces.empty() ? 0 : pieces.back().shape + 1;
        const Pose pose{body.pose.position - origin, body.pose.angle};
        for (Piece piece : body.shape.pieces()) {
            for (Vec2& vertex : piece.vertices) vertex = at_pose(vertex, pose);
            piece.center = at_pose(piece.center, pose);
            piece.shape += first_shape;
            pieces.push_back(std::move(piece));
        }
    }
    const Result<Compound> compound = Compound::from_pieces(std::move(pieces));
    if (!compound) return compound.error();
    return Collider{*compound, {origin}};
}

/// Whether the text is one list, or one object over many lines, as other JSON files are.
bool is_one_json_value(std::string_view text) {
    const std::size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
    const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
    const bool is_open =
        line.starts_with('{') && !line.substr(0, line.find_last_not_of(" \t") + 1).ends_with('}');
    return (line.starts_with('[') || is_open) &&
           Document::parse(std::string(text), {}, {.syntax = Syntax::json});
}

}  // namespace

Result<FileColliders> read_colliders(std::string content, const std::string& name,
                                     const ColliderOptions& options) {
    if (is_scene(content, name)) return scene_colliders(std::move(content), name, options);
    Result<Loaded> loaded = load_content(content, name, options.load);
    if (!loaded) return loaded.error();
    FileColliders file{.findings = std::move(loaded->findings)};
    for (const LoadedBody& body : loaded->bodies) {
        const Pose pose{at_pose(body.pose.position, options.at),
                        body.pose.angle + options.at.angle};
        file.bodies.colliders.push_back({body.compound, pose});
        file.bodies.names.push_back(body.name);
    }
    if (!options.as_one) return file;
    const Result<Collider> whole = as_one(file.bodies.colliders);
    if (!whole) return whole.error();
    file.bodies = {{*whole}, {name}};
    file.y_axis = axis_of(content, name, options.load);
    return file;
}

std::optional<ColliderHit> first_hit(std::span<const Collider> colliders, Vec2 origin, Vec2 reach) {
    const auto first = cast_ray_at_all(colliders, origin, reach);
    if (!first) return std::nullopt;
    return ColliderHit{first->first, first->second};
}

Result<void> read_queries(std::string_view content, const std::string& name,
                          const CheckOptions& check, const QueryTaker& take) {
    std::string storage;
    const Result<std::string_view> text = decode_text(content, name, storage);
    if (!text) return text.error();
    if (is_one_json_value(*text))
        return failure(error_at(Rule::syntax, Location{name},
                                "this is one JSON value, and not one object a line",
                                "write each query on a line of its own, as `jq -c` does"));
    Location place{name};
    for (std::string_view rest = *text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        rest.remove_prefix(line.size());
        rest.remove_prefix(std::min<std::size_t>(rest.starts_with("\r\n") ? 2 : 1, rest.size()));
        ++place.line;
        const std::size_t start = line.find_first_not_of(" \t");
        if (start == std::string_view::npos) continue;
        const bool is_comment = line[start] == '#' || line.substr(start).starts_with("//");
        if (!take(is_comment
                      ? failure(error_at(Rule::syntax, {name, place.line, 1},
                                         "this is a comment, and queries are one object a line",
                                         "remove it"))
                      : read_query(line, place, check),
                  place))
            break;
    }
    return {};
}

}  // namespace shapekit
