#include <algorithm>
#include <array>
#include <filesystem>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/lines.h"
#include "support/paths.h"
#include "support/projects.h"

namespace shapekit::test {
namespace {

constexpr const char* backwards = "poly 3 0 0 1 1 0 0 0 0 1 1 0\n";

Outcome run_in(const TempFolder& folder, std::vector<std::string> arguments) {
    return run_tool(std::move(arguments), {.folder = folder.path()});
}

}  // namespace

TEST_CASE("every command reads a file as it is included", "[project]") {
    const TempFolder folder;
    folder.write("shapekit.yaml", "include: {files: maps/*.tmx, layer: walls, scale: 0.03125}");
    folder.write("maps/a.tmx", walled_map());
    folder.write("unit.shape", "box 1 1 0.5 -0.5 1 1 0");
    folder.write("a.scene.yaml", "levels: [maps/a.tmx]");
    folder.write("b.scene.yaml", "shapes: {a: maps/a.tmx}\nbodies: [{name: a, shape: a}]");
    CHECK(run_in(folder, {"validate", ".", "--strict"}).err == "Checked 4 files: all good.\n");
    CHECK(contains(run_in(folder, {"info", "maps/a.tmx"}).out, "(0, -1) to (1, 0)"));
    CHECK(contains(run_in(folder, {"collide", "maps/a.tmx", "unit.shape", "--at", "3,0"}).out,
                   "distance 2,"));
    CHECK(contains(run_in(folder, {"simulate", "maps/a.tmx", "--steps", "1"}).out, " 1 body "));
    CHECK(!contains(run_in(folder, {"render", "maps/a.tmx", "--to", "svg", "-o", "-"}).out,
                    "self-intersecting"));
    CHECK(run_in(folder, {"convert", "maps", "-o", "out/", "--to", "shapeb"}).code == 0);
    for (const char* file : {"maps/a.tmx", "out/a.shapeb", "a.scene.yaml", "b.scene.yaml"}) {
        CAPTURE(file);
        CHECK(run_in(folder, {"diff", file, "unit.shape"}).code == 0);
    }
    CHECK(run_in(folder, {"validate", "maps/a.tmx", "--layer", "decor"}).code == 1);
}

TEST_CASE("the summary says what was not checked", "[project]") {
    const TempFolder folder;
    folder.write("a.shape", "circle 1 0 0");
    folder.write("bow-tie.tmx", walled_map());
    CHECK(contains(run_in(folder, {"validate", "."}).err, "Not checked: passed over 1 tiled file"));
    CHECK(contains(run_in(folder, {"validate", ".", "--format", "json"}).out,
                   R"("passed_over": {"tiled": 1})"));
    CHECK(run_in(folder, {"validate", ".", "--all"}).code == 1);
}

TEST_CASE("a file that cannot be read is in every report", "[project][posix]") {
    const TempFolder folder;
    folder.write("a.shape", "circle 1 0 0");
    std::filesystem::create_symlink("nowhere", folder.path("lost.shape"));
    for (const char* format : {"json", "sarif", "github", "junit"}) {
        for (const Lines& words : {Lines{"."}, Lines{"lost.shape", "a.shape"},
                                   Lines{"a.shape", "--baseline", "lost.shape"}}) {
            Lines all{"validate", "--format", format};
            all.insert(all.end(), words.begin(), words.end());
            const Outcome outcome = run_in(folder, all);
            CAPTURE(all, outcome.out);
            CHECK(outcome.code == 2);
            CHECK(contains(outcome.out, "lost.shape"));
        }
    }
}

TEST_CASE("a baseline and SARIF have the same fingerprints", "[project][baseline]") {
    const TempFolder folder;
    folder.write("art/a.shape", backwards);
    CHECK(run_in(folder, {"validate", ".", "--write-baseline", "art/a.shape"}).code == 2);
    CHECK(run_in(folder, {"validate", ".", "--write-baseline", "known.json"}).code == 0);
    folder.write("art/a.shape", std::string("circle 1 5 5\n") + backwards);
    const std::string sarif = run_in(folder, {"validate", "art", "--format", "sarif"}).out;
    const Lines fingerprint = words_between(sarif, R"("shapekit/v1":)", "}");
    REQUIRE(fingerprint.size() == 1);
    CHECK(contains(folder.read("known.json"), fingerprint[0]));
    CHECK(run_tool({"validate", "a.shape", "--baseline", "../known.json"},
                   {.folder = folder.path("art")})
              .code == 0);

    folder.write("art/a.shape", "circle 1 5 5\n");
    const Outcome mended = run_in(folder, {"validate", ".", "--baseline", "known.json"});
    CHECK(mended.code == 0);
    CHECK(contains(mended.err, "art/a.shape: gone: the polygon is clockwise"));

    folder.write("b.scene.yaml", "'{a}': 1");
    CHECK(contains(run_in(folder, {"validate", ".", "--format", "sarif"}).out, "'{{a}}'"));
}

TEST_CASE("given every file, the hooks take those that a search takes", "[project]") {
    const TempFolder folder;
    Lines files{"shapekit.yaml", "README.md"};
    folder.write("shapekit.yaml", "include: maps/*.tmx\nexclude: [drafts, 'old*']");
    folder.write("README.md", "A game.");
    for (const std::string place : {"", "maps/", "drafts/", "maps/drafts/", "maps/old", "maps/."}) {
        for (const auto& [name, content] : std::to_array<std::pair<const char*, std::string>>(
                 {{"a.shape", backwards},
                  {"b.SHAPE", backwards},
                  {"a.shape.yml", "bodys: []"},
                  {"a.scene.yml", "bodys: []"},
                  {"a.scene.json", R"({"bodys": []})"},
                  {"a.tmx", walled_map()},
                  {"a.json", "{}"}})) {
            folder.write(files.emplace_back(place + name), content);
        }
    }
    const auto sorted_report = [&](Lines words) {
        words.insert(words.end(), {"--format", "github"});
        Lines lines = lines_in(run_in(folder, words).out);
        std::ranges::sort(lines);
        return lines;
    };
    const std::string hooks = file_bytes(source_path(".pre-commit-hooks.yaml"));
    const auto hook = [&](const char* id) {
        Lines words = words_between(hooks.substr(hooks.find(id)), "entry: shapekit", "\n");
        words.insert(words.end(), files.begin(), files.end());
        return words;
    };
    const Lines searched = sorted_report({"validate", "."});
    CHECK(searched.size() >= 11);
    CHECK(sorted_report(hook("id: shapekit\n")) == searched);
    run_in(folder, hook("id: shapekit-fix\n"));
    CHECK(folder.read("maps/a.shape") != backwards);
    CHECK(folder.read("maps/drafts/a.shape") == backwards);
    CHECK(run_in(folder, {"validate", "--found-only", "README.md"}).code == 0);
}

TEST_CASE("the rules on levels are marked in pictures", "[project]") {
    for (const std::string rule :
         {"gap", "lip", "detached-shape", "scaled-body", "far-from-origin"}) {
        for (const auto& file :
             std::filesystem::directory_iterator(source_path("samples/broken/" + rule))) {
            if (file.path().filename() == "shapekit.yaml") continue;
            CAPTURE(rule);
            CHECK(contains(run_tool({"render", file.path(), "--to", "svg", "-o", "-"}).out,
                           "1. " + rule));
        }
    }
}

TEST_CASE("diff tells and draws a change, also for Git", "[project]") {
    const TempFolder folder;
    write_tile_set(folder, square_tile);
    folder.write("old.tscn", tile_row("000"));
    folder.write("level.tscn", tile_row("00"));
    const Outcome text = run_in(folder, {"diff", "old.tscn", "level.tscn", "-o", "change.svg"});
    CHECK(text.code == 1);
    CHECK(
        text.out ==
        "removed  Ground_2_0  area -256\nlevel.tscn: 0 changed, 0 added, 1 removed, 2 the same.\n");
    CHECK(contains(folder.read("change.svg"), "removed from Ground_2_0"));
    CHECK(contains(run_in(folder, {"diff", "level.tscn", "old.tscn", "--format", "json"}).out,
                   R"({"name": "Ground_2_0", "status": "added", "area_added": 256, )"));
    CHECK(run_in(folder, {"diff", "old.tscn", "none.tscn"}).code == 2);

    CHECK(run_in(folder, {"convert", "level.tscn", "-o", "level.scene.yaml"}).code == 0);
    CHECK(run_in(folder, {"diff", "level.tscn", "level.scene.yaml"}).code == 0);
    CHECK(run_in(folder, {"diff", "old.tscn", "level.scene.yaml"})
              .out.starts_with("changed  Ground  area -256"));

    // Git's copy of the old version lies outside the project.
    const TempFolder elsewhere;
    const std::string copy = elsewhere.write("level.tscn", tile_row("00"));
    CHECK(run_in(folder, {"diff", "--as", "level.tscn", copy, "level.tscn"}).code == 0);
}

}  // namespace shapekit::test
