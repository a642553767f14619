// Choosing and placing the levels of a project's worlds.

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <optional>

#include "formats/import/name_selector.h"
#include "formats/ldtk/project.h"

namespace shapekit::ldtk {
namespace {

enum class WorldLayout : std::uint8_t { free, grid_vania, horizontal, vertical };

/// Between the levels of a linear layout, as the editor shows them.
constexpr double linear_spacing = 48;

class LevelFinder {
public:
    LevelFinder(Importer& importer, Project& project)
        : importer_(importer), project_(project), selector_(importer, ImportOption::level) {}

    void run(const Record& root) {
        const std::vector<Record> worlds = root.children("worlds");
        if (worlds.empty() || root["levels"].size() > 0) take_world(root, {});
        for (const Record& world : worlds) take_world(world, world.text("identifier"));
        if (!selector_.check() || floors_.size() < 2) return;
        const std::vector<std::string_view> names(floors_.begin(), floors_.end());
        importer_.warn(Rule::unsupported, {},
                       fmt::format("the levels of {} worlds or depths are taken together, and may "
                                   "lie over one another",
                                   names.size()),
                       fmt::format("take one with --level, such as {} or {}", quote(names[0]),
                                   quote(names[1])));
    }

private:
    void take_world(const Record& world, std::string_view name) {
        const auto layout = world.reader()
                                .choice<WorldLayout>(world["worldLayout"],
                                                     words("free", "gridvania", "linearhorizontal",
                                                           "linearvertical"))
                                .value_or(WorldLayout::horizontal);
        const std::string prefix = name.empty() ? "" : std::string(name.substr(0, 100)) + '/';
        Vec2 next;
        world.required("levels");
        for (const Record& level : world.children("levels")) {
            const Vec2 position =
                layout < WorldLayout::horizontal ? level.pair("worldX", "worldY") : next;
            if (layout == WorldLayout::horizontal) next.x += level.number("pxWid") + linear_spacing;
            if (layout == WorldLayout::vertical) next.y += level.number("pxHei") + linear_spacing;

            const std::string path = prefix + std::string(level.text("identifier"));
            const std::string depth = fmt::format("depth={}", level.number("worldDepth"));
            const bool is_alone = selector_.names({level.text("identifier"), path});
            if (!selector_.takes({name, depth, prefix + depth}) && !is_alone) continue;
            floors_.insert(is_alone ? path : prefix + depth);
            if (const std::optional<Record> whole = with_layers(level))
                project_.levels.push_back(is_alone ? Level{*whole} : Level{*whole, path, position});
        }
    }

    std::optional<Record> with_layers(const Record& level) {
        const std::string_view path = level.text("externalRelPath");
        if (level["layerInstances"]) return level;
        if (path.empty()) {
            importer_.error(Rule::bad_value, level.place(),
                            "the level has neither `layerInstances` nor an `externalRelPath`");
            return {};
        }
        const std::optional<ImportedFile> file =
            importer_.open({.path = path,
                            .named_at = level.place(),
                            .what = "level",
                            .help = "keep the folder of .ldtkl files beside the project"});
        if (!file) return {};
        if (!opened_.insert(file->id).second) {
            importer_.error(
                Rule::bad_value, level.place(),
                fmt::format("{} is {}", quote(path),
                            file->id == 0 ? "the project itself" : "another level's file"),
                "save the project again in LDtk");
            return {};
        }
        JsonFile& json = project_.files.emplace_back(importer_, *file);
        if (json.root()["layerInstances"].is_list()) return Record(json, json.root());
        if (json.root())
            importer_.error(Rule::bad_value, level.place(),
                            fmt::format("{} is not an LDtk level", quote(path)));
        return {};
    }

    Importer& importer_;
    Project& project_;
    NameSelector selector_;
    std::set<std::string> floors_;  ///< What `--level` calls each that is taken.
    std::set<std::uint32_t> opened_{0};
};

}  // namespace

void read_levels(Importer& importer, const Record& root, Project& project) {
    LevelFinder(importer, project).run(root);
}

}  // namespace shapekit::ldtk
