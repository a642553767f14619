#include <shapekit/scene.h>

#include <algorithm>

#include "formats/native/text_tokens.h"
#include "formats/native/tree.h"
#include "scene/keys.h"

namespace shapekit {
namespace {

/// A scene has `shapes` at the top, and its bodies a `shape`. An asset has `shapes` in its bodies.
bool names_its_shapes(const FileContent& file) {
    if (!file.document()) {
        return file.find_key("shapes") < file.find_key("bodies") ||
               (file.has_key("bodies") && file.has_key("shape"));
    }
    const Node bodies = file.document()->root()["bodies"];
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (bodies.item(i)["shape"]) return true;
    }
    return bodies["shape"] || file.has_key("shapes");
}

/// Whether a line is a whole object and the next begins another, as in a batch's results.
bool is_json_lines(const FileContent& file) {
    const std::string_view text = file.start();
    const std::size_t end = line_end(text, 0);
    const std::size_t next = text.find_first_not_of("\r\n", end);
    return text.starts_with('{') && text[end - 1] == '}' && next < text.size() && text[next] == '{';
}

bool has_scene_keys(const FileContent& file) {
    if (names_its_shapes(file) || file.has_key("emitters")) return true;
    const Node level = file.document() ? file.document()->root()["levels"].item(0) : Node{};
    if (level["file"] || (level.is_scalar() && level.text().find('.') != std::string_view::npos))
        return true;
    // Other tools' JSON has keys like a scene's, but not beside `version` or `bodies`.
    if (!file.has_key("version") && !file.has_key("bodies")) return false;
    return std::ranges::any_of(scene_keys::top, [&](std::string_view key) {
        return key != "version" && key != "bodies" && key != "shapes" && file.has_key(key);
    });
}

}  // namespace

bool is_scene(std::string_view content, std::string_view name) {
    const FileContent file(content, name, limits::scene_bytes);
    if (file.is_named(".scene.yaml") || file.is_named(".scene.yml") || file.is_named(".scene.json"))
        return true;
    // An asset with a misplaced key is still an asset.
    if (file.is_named(".shape.yaml") || file.is_named(".shape.json")) return false;
    const Opening opening = opening_of(file);
    if (opening == Opening::shape || opening == Opening::other || is_json_lines(file)) return false;
    // A tileset may have a `grid`, and an export a body that is called "shapes".
    return recognised(file).info.native && has_scene_keys(file);
}

bool is_level(std::string_view content, std::string_view name) {
    return recognised({content, name}).is_level;
}

}  // namespace shapekit
