// YAML and JSON, as each thing that is written in them: assets, scenes, settings and queries.

#include <shapekit/asset.h>
#include <shapekit/query_input.h>
#include <shapekit/scene.h>
#include <shapekit/settings.h>

#include "fuzz/checks.h"
#include "support/folder.h"
#include "text/document.h"

namespace shapekit::fuzz {
namespace {

/// Holds the only files that a scene is let refer to.
struct Project {
    Project() {
        const std::string text = "box 1 1 0 0 1 1 0\ncircle 0.5 0 1\n";
        folder.write("crate.shape", text);
        folder.write("pack.shapeb",
                     write_asset(read_asset(text, "crate.shape")->asset, "shapeb")->content);
        folder.write("doll.filter", GroupFilterTable::create(6)->save());
    }

    test::TempFolder folder;
};

bool could_name_another_folder(Node node) {
    if (node.text().find_first_of("/\\") != std::string_view::npos) return true;
    for (std::size_t i = 0; i < node.size(); ++i)
        if (could_name_another_folder(node.item(i))) return true;
    return false;
}

void try_scene(std::string_view input, const std::string& name) {
    const CheckOptions options = options_for(input);
    require(bool(validate_scene(input, name, options)), "a flaw is a finding, not a failure");
    const Result<SceneFile> file = SceneFile::parse(std::string(input), name, options);
    if (!file) return;
    const Result<Scene> scene = file->build();
    if (!scene || scene->body_count() > 200) return;
    if (const Result<SceneColliders> bodies = colliders_of(*scene))
        (void)colliding_pairs(bodies->colliders, bodies->options);
}

}  // namespace

void try_input(std::string_view input) {
    static const Project project;
    const bool scene = is_scene(input);
    // Aliases may expand to the limit on files; the tests cover that, and here it only takes time.
    const Result<Document> document =
        Document::parse(std::string(input), "input", {.max_bytes = 1 << 16});
    if (!document) return;

    const Node root = document->root();
    if (scene) {
        if (!could_name_another_folder(root))
            try_scene(input, project.folder.path("input.scene.yaml"));
    } else if (root["a"] || root["b"]) {
        if (const Result<Query> query = read_query(input, {"input.jsonl", 1})) {
            const auto& [a, b, move, findings] = *query;
            require(collide(a.shape, a.pose, b.shape, b.pose).distance >= 0,
                    "a pair has an answer");
            (void)first_impact(a.shape, a.pose, move.value_or(Vec2{}), b.shape, b.pose);
        }
    } else if (root["bodies"]) {
        try_shape_file(input, input.starts_with('{') ? "input.shape.json" : "input.shape.yaml");
    } else {
        (void)load_settings(project.folder.write("shapekit.yaml", input));
    }
}

}  // namespace shapekit::fuzz
