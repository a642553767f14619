#include "formats/svg/selector.h"

#include <algorithm>
#include <charconv>

#include "base/limits.h"
#include "base/unicode.h"
#include "base/words.h"
#include "formats/svg/scanner.h"

namespace shapekit::svg {
namespace {

bool is_combinator(char c) { return c == ' ' || c == '>' || c == '+' || c == '~'; }

bool is_name_part(char c) {
    return (lower_case(c) >= 'a' && lower_case(c) <= 'z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

/// What follows a backslash: a character, or its code and perhaps a space.
void take_escape(std::string_view& text, std::string& name) {
    const std::string digits(text.substr(0, 6));
    unsigned code = 0;
    const char* const end =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
    if (end == digits.data()) {
        name += text.front();
        text.remove_prefix(1);
        return;
    }
    append_utf8(name, code > 0x10FFFF ? replacement_character : code);
    text.remove_prefix(static_cast<std::size_t>(end - digits.data()));
    if (text.starts_with(' ')) text.remove_prefix(1);
}

std::string take_name(std::string_view& text) {
    std::string name;
    while (!text.empty() && (is_name_part(text[0]) || (text[0] == '\\' && text.size() > 1))) {
        const char c = text.front();
        text.remove_prefix(1);
        if (c == '\\') {
            take_escape(text, name);
        } else {
            name += c;
        }
    }
    return name;
}

bool compares(std::string_view actual, char comparison, const std::string& value) {
    switch (comparison) {
        case '=':
            return actual == value;
        case '~':
            return std::ranges::count(words_of(actual), value) > 0;
        case '|':
            return actual == value || actual.starts_with(value + '-');
        case '^':
            return !value.empty() && actual.starts_with(value);
        case '$':
            return !value.empty() && actual.ends_with(value);
        case '*':
            return !value.empty() && actual.find(value) != std::string_view::npos;
        default:
            return true;
    }
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view list) {
    std::vector<std::string_view> words;
    for (list = trimmed(list); !list.empty(); list = trimmed(list.substr(words.back().size())))
        words.push_back(list.substr(0, list.find_first_of(white_space)));
    return words;
}

std::optional<Selector> Selector::parse(std::string_view text) {
    Selector selector;
    while (!text.empty() && selector.take_test(text) && selector.tests_.size() <= limits::nesting) {
        if (text.empty()) return selector;
        const std::string_view next = Scanner(text).rest();
        const bool has_sign = !next.empty() && is_combinator(next.front());
        if (!has_sign && next.size() == text.size()) continue;
        selector.tests_.push_back({has_sign ? next.front() : ' '});
        selector.key_.clear();
        text = trimmed(next.substr(has_sign ? 1 : 0));
    }
    return std::nullopt;
}

bool Selector::has_combinator() const {
    return std::ranges::any_of(tests_, is_combinator, &Test::kind);
}

bool Selector::take_test(std::string_view& text) {
    const char sign = text.front();
    if (std::string_view("*[#.:").find(sign) != std::string_view::npos) text.remove_prefix(1);
    if (sign == '*') return true;
    if (sign == '[') return take_attribute(text);
    const std::string name = take_name(text);
    if (sign == '#' || sign == '.') {
        tests_.push_back({'[', sign == '#' ? "id" : "class", sign == '#' ? '=' : '~', name});
        ++specificity_.at(sign == '#' ? 0 : 1);
        key_ = sign + name;
    } else if (sign == ':') {
        constexpr auto known = std::to_array<std::string_view>(
            {"root", "first-child", "last-child", "hover", "focus", "active", "visited", "target"});
        tests_.push_back({':', lower_case(name)});
        ++specificity_[1];
        return std::ranges::count(known, tests_.back().name) > 0;
    } else {
        tests_.push_back({'t', name});
        ++specificity_[2];
        key_ = name;
    }
    return !name.empty();
}

bool Selector::take_attribute(std::string_view& text) {
    std::string_view inside = take_until(text, "]");
    Test test{'[', take_name(inside)};
    inside = trimmed(inside);
    if (!inside.empty()) {
        test.comparison = inside.front();
        const std::size_t equals = test.comparison == '=' ? 0 : 1;
        if (inside.find('=') != equals || inside.find_first_of("=~|^$*") != 0) return false;
        test.value = unquoted(inside.substr(equals + 1));
        if (test.value.find_first_of("\"'\\") != std::string::npos) return false;
    }
    ++specificity_[1];
    tests_.push_back(std::move(test));
    return !tests_.back().name.empty();
}

bool Selector::Test::holds_for(const Element& element) const {
    if (kind == 't') return element.name == name;
    if (kind == '[') {
        const pugi::xml_attribute attribute = element.node.attribute(name.c_str());
        return !attribute.empty() && compares(attribute.value(), comparison, value);
    }
    if (element.parent == nullptr) return name == "root";
    if (name == "first-child") return element.previous == nullptr;
    return name == "last-child" && element.parent->children.back() == &element;
}

bool Selector::matches_up_to(std::size_t end, const Element* element, std::size_t& steps,
                             std::size_t most_steps) const {
    for (; end > 0 && !is_combinator(tests_[end - 1].kind); --end) {
        const Test& test = tests_[end - 1];
        steps += 1 + (test.kind == '[' ? element->bytes / 256 : 0);
        if (!test.holds_for(*element)) return false;
    }
    if (end == 0) return true;
    const char combinator = tests_[end - 1].kind;
    while (++steps <= most_steps) {
        element = combinator == ' ' || combinator == '>' ? element->parent : element->previous;
        if (element == nullptr) return false;
        if (matches_up_to(end - 1, element, steps, most_steps)) return true;
        if (combinator == '>' || combinator == '+') return false;
    }
    return false;
}

}  // namespace shapekit::svg
