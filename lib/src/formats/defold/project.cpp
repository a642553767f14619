#include "formats/defold/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/words.h"

namespace shapekit::defold {
namespace {

std::string_view without_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

}  // namespace

Project::Project(Importer& importer)
    : importer_(importer), file_(importer.find_upwards("game.project")) {
    EngineRules rules{.gravity = Vec2{0, -10}, .rate = 60, .motion = {.mass = 1}};
    std::string_view section;
    for (const std::string_view line : split_at(file_ ? file_->text : "", '\n')) {
        const std::size_t equals = line.find('=');
        if (without_spaces(line).starts_with('[')) section = without_spaces(line);
        if (!file_ || equals == std::string_view::npos) continue;
        read_setting(fmt::format("{}{}", section, without_spaces(line.substr(0, equals))),
                     without_spaces(line.substr(equals + 1)),
                     {file_->id, static_cast<std::uint32_t>(line.data() - file_->text.data())},
                     rules);
    }
    importer.set_rules(rules);
}

void Project::read_setting(std::string_view key, std::string_view value, Place place,
                           EngineRules& rules) {
    const auto number = [&](bool is_scale = false) {
        const std::optional<double> parsed = parse_number(value);
        if (parsed && std::isfinite(*parsed) && (!is_scale || *parsed > 0)) return *parsed;
        importer_.error(
            Rule::bad_value, place,
            fmt::format("{} is not a number{}", quote(value), is_scale ? " above 0" : ""));
        return 1.0;
    };
    const Vec2 gravity = rules.gravity.value_or(Vec2{});
    if (key == "[physics]gravity_x") rules.gravity = {number(), gravity.y};
    if (key == "[physics]gravity_y") rules.gravity = {gravity.x, number()};
    if (key == "[physics]scale") rules.units_per_meter = 1 / number(true);
    if (key == "[physics]type") is_3d_ = equal_ignoring_case(value, "3D");
    if (key == "[engine]fixed_update_frequency" && number() > 0) rules.rate = number();
    if (key == "[physics]velocity_threshold" && importer_.is_level() && number() != 1)
        importer_.set_aside("bounce threshold", place);
}

std::optional<ImportedFile> Project::open(Field path, std::string_view what, bool as_bytes) const {
    const std::string whole = path.text();
    const std::string_view relative =
        std::string_view(whole).substr(std::min(whole.find_first_not_of('/'), whole.size()));
    if (relative.empty() || relative.starts_with("builtins/")) return std::nullopt;
    if (!file_) {
        importer_.error(Rule::missing_file, path.place(),
                        fmt::format("the {} {} cannot be found without the project's game.project",
                                    what, quote(whole)),
                        "read the file within its project, since paths start at that folder");
        return std::nullopt;
    }
    return importer_.open(
        {.path = relative,
         .named_at = path.place(),
         .what = what,
         .beside = file_->id,
         .help = "paths start at game.project's folder; if it is from a library, unpack that "
                 "library's folder there",
         .as_bytes = as_bytes});
}

}  // namespace shapekit::defold
