#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace shapekit::tool {

/// One flag or positional argument.
struct Option {
    /// Keeps one value from the command line. Gives what is wrong with it, or nothing.
    using Take = std::function<std::string(const std::string& value)>;

    std::string names;        ///< "--steps" or "-o,--output"; "FILE" for a positional argument.
    std::string placeholder;  ///< "N"; empty for a positional and for a flag that takes no value.
    std::string help;
    Take take;
    std::vector<std::string_view> choices;  ///< All that it takes, if that is a list of words.
    bool required = false;
    bool repeats = false;

    bool is_positional() const { return !names.starts_with('-'); }
    std::string_view long_name() const {
        return std::string_view(names).substr(names.find(',') + 1);
    }
};

/// A command's options, as data: main.cpp parses by them. Each call binds an option to a variable,
/// which keeps its value if the option is not given. What a call returns lasts until the next.
class Options {
public:
    template <class T>
    using Words = std::vector<std::pair<std::string_view, T>>;

    Option& add(Option option);

    Option& flag(std::string names, bool& value, std::string help);
    Option& text(std::string names, std::string placeholder, std::string& value, std::string help);

    /// May be given many times, with one value each time.
    Option& texts(std::string names, std::string placeholder, std::vector<std::string>& values,
                  std::string help);

    /// Required, unless the caller says otherwise in what is returned.
    Option& argument(std::string name, std::string& value, std::string help);
    Option& arguments(std::string name, std::vector<std::string>& values, std::string help);

    /// A finite number above 0, into a double or an optional one.
    Option& positive(std::string names, std::string placeholder, auto& value, std::string help) {
        return add_positive(std::move(names), std::move(placeholder), std::move(help),
                            [&value](double given) { value = given; });
    }

    /// A whole number from `least` to `most`, into an integer or an optional one.
    template <class T>
    Option& integer(std::string names, T& value, std::int64_t least, std::int64_t most,
                    std::string help) {
        return add_integer(std::move(names), least, most, std::move(help),
                           [&value](std::int64_t given) { assign(value, given); });
    }

    /// One of `words`, in any letter case.
    template <class T>
    Option& choice(std::string names, T& value, const std::type_identity_t<Words<T>>& words,
                   std::string help) {
        std::vector<std::string_view> choices;
        choices.reserve(words.size());
        for (const auto& word : words) choices.push_back(word.first);
        return add_choice(std::move(names), std::move(choices), std::move(help),
                          [&value, words](std::size_t index) { value = words[index].second; });
    }

    /// `--threads N`; 0, for one a core, unless it is given.
    Option& threads(int& value);

    const std::vector<Option>& all() const { return options_; }

private:
    template <class T>
    static void assign(T& value, std::int64_t given) {
        value = static_cast<T>(given);
    }
    template <class T>
    static void assign(std::optional<T>& value, std::int64_t given) {
        value = static_cast<T>(given);
    }

    Option& add_positive(std::string names, std::string placeholder, std::string help,
                         std::function<void(double)> keep);
    Option& add_integer(std::string names, std::int64_t least, std::int64_t most, std::string help,
                        std::function<void(std::int64_t)> keep);
    Option& add_choice(std::string names, std::vector<std::string_view> choices, std::string help,
                       std::function<void(std::size_t)> keep);

    std::vector<Option> options_;
};

}  // namespace shapekit::tool
