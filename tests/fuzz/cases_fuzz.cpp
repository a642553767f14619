// The CSV of --cases, and the variations of a scene that its rows make.

#include <algorithm>

#include "batch/cases.h"
#include "fuzz/checks.h"
#include "scene/rereader.h"
#include "support/folder.h"

namespace shapekit::fuzz {
namespace {

constexpr const char* swept_scene = R"(shapes: {ball: {text: circle 1 0 0}}
bodies:
  - {name: ball, shape: ball, velocity: [9, 0]}
  - {name: wall, shape: ball, type: static, position: [3, 0], one_way: true}
  - {shape: ball, type: static, position: [6, 0]}
)";

/// A cell needs no quotes to name a file, and a `repeat` can take all the time there is.
bool is_harmless(const Override& change) {
    const auto is_clean = [](std::string_view text) {
        return text.find_first_of("/\\") == std::string_view::npos &&
               text.find("repeat") == std::string_view::npos;
    };
    return is_clean(change.key) && is_clean(change.value);
}

void check_same(const Result<Scene>& whole, const Result<Scene>& reread) {
    require(bool(whole) == bool(reread), "an excerpt is refused when the whole is");
    if (!whole) return;
    require(whole->body_count() == reread->body_count() && whole->steps() == reread->steps(),
            "an excerpt gives the same run");
    for (BodyId id = 0; id < whole->body_count(); ++id) {
        const BodySettings a = whole->body(id);
        const BodySettings b = reread->body(id);
        require(a.name == b.name && a.type == b.type && a.pose == b.pose && a.mass == b.mass &&
                    a.velocity == b.velocity && a.friction == b.friction &&
                    a.one_way == b.one_way && a.shape.bounds() == b.shape.bounds(),
                "an excerpt gives the same bodies");
    }
}

}  // namespace

void try_input(std::string_view input) {
    static const test::TempFolder folder;
    BatchOptions options;
    options.reader = [&](const std::string&) { return view_of(std::string(input)); };
    const Result<CaseTable> table = CaseTable::read("cases.csv", options);
    if (!table) {
        require(!table.error().findings.empty(), "a refusal has a place");
        return;
    }
    require(!table->keys.empty() && !table->rows.empty(), "a table has keys and cases");
    for (std::size_t row = 0; row < table->rows.size(); ++row) {
        require(table->rows[row].size() == table->keys.size(), "each key has a cell");
        if (!std::ranges::all_of(table->overrides(row), is_harmless)) return;
    }

    const SceneFile file = *SceneFile::parse(swept_scene, folder.path("a.scene.yaml"));
    SceneRereader reader;
    bool all_build = true;
    for (std::size_t row = 0; row < table->rows.size(); ++row) {
        const std::vector<Override> changes = table->overrides(row);
        const Result<Scene> whole = file.build(changes);
        check_same(whole, reader.build(file, changes));
        all_build = all_build && whole;
    }
    require(bool(try_cases(file, "a.scene.yaml", *table, {})) == all_build,
            "a bad row is refused before any run");
}

}  // namespace shapekit::fuzz
