#include "options.h"

#include <shapekit/text.h>

#include <fmt/core.h>

#include <cmath>

#include "platform.h"

namespace shapekit::tool {

Option& Options::add(Option option) { return options_.emplace_back(std::move(option)); }

Option& Options::flag(std::string names, bool& value, std::string help) {
    return add({std::move(names), "", std::move(help), [&value](const std::string& /*given*/) {
                    value = true;
                    return std::string();
                }});
}

Option& Options::text(std::string names, std::string placeholder, std::string& value,
                      std::string help) {
    return add({std::move(names), std::move(placeholder), std::move(help),
                [&value](const std::string& given) {
                    value = given;
                    return std::string(given.empty() ? "the value is empty" : "");
                }});
}

Option& Options::texts(std::string names, std::string placeholder, std::vector<std::string>& values,
                       std::string help) {
    const auto take = [&values](const std::string& given) {
        values.push_back(given);
        return std::string(given.empty() ? "the value is empty" : "");
    };
    return add({.names = std::move(names),
                .placeholder = std::move(placeholder),
                .help = std::move(help),
                .take = take,
                .repeats = true});
}

Option& Options::argument(std::string name, std::string& value, std::string help) {
    Option& option = text(std::move(name), "", value, std::move(help));
    option.required = true;
    option.take = [take = option.take](const std::string& given) {
        const std::vector<std::string> paths = paths_named_by(given);
        if (paths.size() == 1) return take(paths[0]);
        return fmt::format("{} fits {} files, and one is wanted", quote(given), paths.size());
    };
    return option;
}

Option& Options::arguments(std::string name, std::vector<std::string>& values, std::string help) {
    Option& option = texts(std::move(name), "", values, std::move(help));
    option.required = true;
    option.take = [take = option.take](const std::string& given) {
        std::string fault;
        for (const std::string& path : paths_named_by(given)) fault += take(path);
        return fault;
    };
    return option;
}

Option& Options::threads(int& value) {
    value = 0;
    return integer("--threads", value, 0, 4096, "Use at most N threads (default: one a core)");
}

Option& Options::add_positive(std::string names, std::string placeholder, std::string help,
                              std::function<void(double)> keep) {
    const auto take = [keep = std::move(keep)](const std::string& given) {
        const double value = parse_number(given).value_or(0);
        if (!std::isfinite(value) || value <= 0)
            return fmt::format("{} is not a number above 0", quote(given));
        keep(value);
        return std::string();
    };
    return add({std::move(names), std::move(placeholder), std::move(help), take});
}

Option& Options::add_integer(std::string names, std::int64_t least, std::int64_t most,
                             std::string help, std::function<void(std::int64_t)> keep) {
    const auto take = [least, most, keep = std::move(keep)](const std::string& given) {
        const std::optional<std::int64_t> value = parse_integer(given);
        if (!value || *value < least || *value > most)
            return fmt::format("{} is not a whole number from {} to {}", quote(given), least, most);
        keep(*value);
        return std::string();
    };
    return add({std::move(names), "N", std::move(help), take});
}

Option& Options::add_choice(std::string names, std::vector<std::string_view> choices,
                            std::string help, std::function<void(std::size_t)> keep) {
    std::string placeholder;
    for (const std::string_view choice : choices)
        placeholder += fmt::format("{}{}", placeholder.empty() ? "" : "|", choice);
    const auto take = [choices, keep = std::move(keep)](const std::string& given) {
        for (std::size_t i = 0; i < choices.size(); ++i) {
            if (lower_case(given) != lower_case(choices[i])) continue;
            keep(i);
            return std::string();
        }
        return fmt::format("unknown value {}; {}", quote(given), suggestion(given, choices));
    };
    return add({std::move(names), placeholder, std::move(help), take, std::move(choices)});
}

}  // namespace shapekit::tool
