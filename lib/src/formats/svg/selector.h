#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/svg/element.h"

namespace shapekit::svg {

/// A CSS selector: types, classes, ids, attributes, `:root`, `:first-child`, `:last-child` and the
/// four combinators. States such as `:hover` never match.
class Selector {
public:
    /// Gives nothing for any other.
    static std::optional<Selector> parse(std::string_view text);

    /// Counts of ids, of classes and the like, and of types. The greater wins.
    std::array<int, 3> specificity() const { return specificity_; }

    /// What a match must have: "#id", ".class" or a type. Empty if there is no such thing.
    const std::string& key() const { return key_; }

    bool has_combinator() const;

    /// Adds the work done to `steps`, and gives up once that is above `most_steps`.
    bool matches(const Element& element, std::size_t& steps, std::size_t most_steps) const {
        return matches_up_to(tests_.size(), &element, steps, most_steps);
    }

private:
    struct Test {
        /// A combinator, or 't' for a type, ':' for a pseudo-class, '[' for an attribute.
        char kind = 't';
        std::string name;
        char comparison = 0;  ///< Of an attribute: 0, '=', or the sign before the '='.
        std::string value;

        bool holds_for(const Element& element) const;
    };

    bool take_test(std::string_view& text);
    bool take_attribute(std::string_view& text);
    bool matches_up_to(std::size_t end, const Element* element, std::size_t& steps,
                       std::size_t most_steps) const;

    std::vector<Test> tests_;
    std::array<int, 3> specificity_{};
    std::string key_;
};

/// The words of a list such as `class`.
std::vector<std::string_view> words_of(std::string_view list);

}  // namespace shapekit::svg
