#include "command.h"

namespace shapekit::tool {
namespace {

struct Offer {
    std::string_view word;
    std::string_view description;
};

/// The option whose value comes after the word `before`, if any.
const Option* option_to_fill(const Options& options, std::string_view before) {
    const Option* positional = nullptr;
    for (const Option& option : options.all()) {
        if (option.is_positional()) positional = &option;
        const bool named =
            option.long_name() == before || option.names.starts_with(std::string(before) + ',');
        if (named && !option.placeholder.empty()) return &option;
    }
    return positional;
}

std::vector<Offer> offers_after(std::string_view before, bool flag, const Options& options) {
    std::vector<Offer> offers;
    const Option* open = option_to_fill(options, before);
    if (flag && (open == nullptr || open->is_positional())) {
        for (const Option& option : options.all())
            if (!option.is_positional()) offers.push_back({option.long_name(), option.help});
        offers.push_back({"--help", "Show the help"});
    } else if (open != nullptr) {
        for (const std::string_view choice : open->choices) offers.push_back({choice});
    }
    return offers;
}

}  // namespace

std::string completions(const Commands& commands, std::span<const std::string> words) {
    if (words.empty()) return {};
    const std::string& typed = words.back();
    Options options;
    std::vector<Offer> offers;
    for (const auto& command : commands) {
        const About about = command->about();
        if (words.size() == 1) {
            offers.push_back({about.name, about.summary});
        } else if (about.name == words[0]) {
            command->describe(options);
            offers = offers_after(words[words.size() - 2], typed.starts_with('-'), options);
        }
    }
    if (words.size() == 1 && typed.starts_with('-'))
        offers = {{"--help", "Show the help"}, {"--version", "Show the version"}};

    std::string lines;
    for (const auto& [word, description] : offers) {
        if (!word.starts_with(typed)) continue;
        lines.append(word).append(description.empty() ? "" : "\t").append(description) += '\n';
    }
    return lines;
}

}  // namespace shapekit::tool
