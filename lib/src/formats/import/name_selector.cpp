#include "formats/import/name_selector.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"

namespace shapekit {

NameSelector::NameSelector(Importer& importer, ImportOption option) : importer_(importer) {
    importer.use(option);
    const ImportOptions& options = importer.options();
    const auto want = [&](std::string_view kind, std::span<const std::string> names) {
        kind_ = kind;
        wanted_.assign(names.begin(), names.end());
    };
    if (option == ImportOption::layer) want("layer", options.layers);
    if (option == ImportOption::class_name) want("class", options.classes);
    if (option == ImportOption::values) want("value", options.values);
    if (option == ImportOption::level && !options.level.empty()) want("level", {&options.level, 1});
}

bool NameSelector::names(std::span<const std::string_view> names) {
    if (!is_made()) return false;
    bool is_wanted = false;
    for (const std::string_view name : names) {
        if (name.empty()) continue;
        if (!seen_.contains(name)) seen_.emplace(name);
        is_wanted = is_wanted || std::ranges::find(wanted_, name) != wanted_.end();
    }
    return is_wanted;
}

bool NameSelector::check() const {
    const std::vector<std::string_view> seen(seen_.begin(), seen_.end());
    bool are_known = true;
    for (const std::string_view name : wanted_) {
        if (seen_.contains(name)) continue;
        importer_.error(Rule::unknown_name, {},
                        fmt::format("there is no {} {}", kind_, quote(name)),
                        seen.empty() ? "the file has none" : suggestion(name, seen));
        are_known = false;
    }
    return are_known;
}

}  // namespace shapekit
