#include "text/document_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>

#include "base/words.h"

namespace shapekit {
namespace {

constexpr std::string_view decimal_comma_help = "write decimals with a point, as in 0.5";
constexpr std::string_view colon_help = "follow a key with a colon and a space";

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string subject(Node node) {
    const std::string name = node.name().empty() ? "the document" : quote(node.name());
    return node.is_item() ? "an item of " + name : name;
}

std::string seen(Node node) {
    if (node.is_list()) return "is a list of " + counted(node.size(), "item");
    if (node.is_map()) return "is a map";
    return node.is_null() ? "has no value" : "is " + quote(node.text());
}

std::string wording(const NumberRange& range) {
    if (std::isinf(range.min)) return fmt::format("at most {}", range.max);
    if (std::isinf(range.max)) {
        return range.excludes_min ? fmt::format("above {}", range.min)
                                  : fmt::format("{} or more", range.min);
    }
    return range.excludes_min ? fmt::format("above {} and at most {}", range.min, range.max)
                              : fmt::format("from {} to {}", range.min, range.max);
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\n") + 1);
}

/// YAML's `0x1F` and `0o17`.
std::optional<std::int64_t> parse_hex_or_octal(std::string_view text) {
    if (!text.starts_with("0x") && !text.starts_with("0o")) return std::nullopt;
    const char* last = text.data() + text.size();
    std::int64_t value = 0;
    const auto [end, error] =
        std::from_chars(text.data() + 2, last, value, text[1] == 'x' ? 16 : 8);
    if (error != std::errc{} || end != last || text[2] == '-') return std::nullopt;
    return value;
}

std::string number_help(std::string_view text) {
    const std::size_t comma = text.find(',');
    const bool is_decimal = comma != std::string_view::npos && is_digits(text.substr(comma + 1));
    return is_decimal ? std::string{decimal_comma_help} : std::string{};
}

}  // namespace

std::optional<double> number_in(Node node) {
    if (const auto value = parse_number(node.text())) return value;
    const std::string word = lower_case(trimmed(node.text()));
    if (const auto whole = parse_hex_or_octal(word)) return static_cast<double>(*whole);
    if (word == ".nan") return std::numeric_limits<double>::quiet_NaN();
    if (word == ".inf" || word == "+.inf") return std::numeric_limits<double>::infinity();
    if (word == "-.inf") return -std::numeric_limits<double>::infinity();
    return parse_number(word);
}

DocumentReader::DocumentReader(const Document& document)
    : document_(&document), flaws_(document.flaws().begin(), document.flaws().end()) {
    for (const Flaw& flaw : flaws_) {
        std::string_view key = document.source().substr(flaw.offset, 64);
        if (key.starts_with('"') || key.starts_with('\'')) key.remove_prefix(1);
        repeated_.insert(key.substr(0, key.find_first_of("\"': ")));
    }
}

bool DocumentReader::list(Node node) {
    if (node.is_list() || node.is_null()) return true;
    expected(node, "a list", node.is_map() ? "start each item with `- `" : "");
    return false;
}

bool DocumentReader::map(Node node) {
    if (node.is_map() || node.is_null()) return true;
    const bool has_colon = !node.is_quoted() && node.text().find(':') != std::string_view::npos;
    expected(node, "a map of keys and values", std::string{has_colon ? colon_help : ""});
    return false;
}

bool DocumentReader::map(Node node, Words keys, Words free_prefixes) {
    if (!map(node)) return false;
    for (std::size_t i = 0; i < node.size(); ++i) {
        const std::string_view key = node.key(i).text();
        if (std::ranges::find(keys, key) != keys.end()) continue;
        const auto starts_key = [&](std::string_view prefix) { return key.starts_with(prefix); };
        if (std::ranges::none_of(free_prefixes, starts_key)) unknown_key(node, i, keys);
    }
    return true;
}

bool DocumentReader::is_in_doubt(Node parent, std::string_view key) const {
    if (repeated_.contains(key)) return true;
    return !misspelt_.empty() && misspelt_.contains({parent.offset(), std::string{key}});
}

void DocumentReader::unknown_key(Node parent, std::size_t index, Words keys) {
    const std::string_view key = parent.key(index).text();
    // The comma in `{position: (1, 2)}` splits one mistake in two.
    if (index > 0 && key.ends_with(')') && parent.item(index - 1).text().starts_with('(')) return;
    const std::string_view word = key.substr(0, key.find_first_of(":="));
    misspelt_.emplace(parent.offset(), nearest(word, keys));
    std::string help = shapekit::suggestion(word, keys);
    if (word.size() < key.size()) help = colon_help;
    // In `{mass: 1,5}` the comma starts a key of its own.
    if (is_digits(key) && parent.item(index).is_null()) help = decimal_comma_help;
    report(Rule::unknown_key, parent.key(index), "unknown key " + quote(key), std::move(help));
}

Node DocumentReader::required(Node parent, std::string_view key) {
    const Node value = parent[key];
    if (value || !(parent.is_map() || parent.is_null())) return value;
    if (!misspelt_.contains({parent.offset(), std::string{key}})) {
        report(Rule::bad_value, parent, fmt::format("the key {} is missing", quote(key)));
    }
    return value;
}

std::optional<std::string_view> DocumentReader::text(Node node) {
    if (node.is_scalar()) return node.text();
    expected(node, "text");
    return std::nullopt;
}

std::optional<double> DocumentReader::unchecked_number(Node node) {
    if (!node) return std::nullopt;
    const auto value = number_in(node);
    if (!value) expected(node, "a number", number_help(node.text()));
    return value;
}

std::optional<double> DocumentReader::number(Node node, const NumberRange& range) {
    const auto value = unchecked_number(node);
    if (!value) return std::nullopt;
    if (!std::isfinite(*value)) {
        report(Rule::non_finite, node,
               fmt::format("{} {}, which is not a finite number", subject(node), seen(node)));
        return std::nullopt;
    }
    if (*value < range.min || *value > range.max || (range.excludes_min && *value == range.min)) {
        expected(node, wording(range));
        return std::nullopt;
    }
    return value;
}

std::optional<double> DocumentReader::coordinate(Node node, const NumberRange& range) {
    const auto value = number(node, range);
    if (!value || std::abs(*value) <= limits::coordinate) return value;
    report(Rule::limit, node,
           fmt::format("{} {}, beyond the limit of 1e9 on coordinates", subject(node), seen(node)));
    return std::nullopt;
}

std::optional<std::int64_t> DocumentReader::integer(Node node, std::int64_t min, std::int64_t max) {
    if (!node) return std::nullopt;
    std::optional<std::int64_t> value = parse_integer(trimmed(node.text()));
    if (!value) value = parse_hex_or_octal(lower_case(trimmed(node.text())));
    if (value && *value >= min && *value <= max) return value;
    const bool is_open = max == std::numeric_limits<std::int64_t>::max();
    expected(node, is_open ? fmt::format("a whole number, {} or more", min)
                           : fmt::format("a whole number from {} to {}", min, max));
    return std::nullopt;
}

std::optional<bool> DocumentReader::boolean(Node node) {
    if (!node) return std::nullopt;
    const std::string word = lower_case(trimmed(node.text()));
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
    expected(node, "true or false");
    return std::nullopt;
}

std::optional<std::size_t> DocumentReader::choice(Node node, Words words) {
    if (!node) return std::nullopt;
    const std::string_view word = trimmed(node.text());
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (equal_ignoring_case(word, words[i])) return i;
    }
    const std::string_view near = nearest(word, words);
    expected(node, listed(words), near.empty() ? "" : fmt::format("did you mean {}?", quote(near)));
    return std::nullopt;
}

bool DocumentReader::tuple(Node node, std::size_t size, std::string_view form) {
    if (node.is_list() && node.size() == size) return true;
    expected(node, form);
    return false;
}

std::optional<Vec2> DocumentReader::vector(Node node, Vec2 fallback) {
    if (node.is_map()) {
        const std::size_t before = count();
        map(node, words("x", "y"));
        const Vec2 value{coordinate(node["x"]).value_or(fallback.x),
                         coordinate(node["y"]).value_or(fallback.y)};
        return count() == before ? std::optional{value} : std::nullopt;
    }
    if (!tuple(node, 2, "two numbers, [x, y]")) return std::nullopt;
    const auto x = coordinate(node.item(0));
    const auto y = coordinate(node.item(1));
    if (!x || !y) return std::nullopt;
    return Vec2{*x, *y};
}

void DocumentReader::report(Rule rule, Node node, std::string message, std::string help) {
    flaws_.push_back({rule, node.offset(), std::move(message), std::move(help)});
}

void DocumentReader::expected(Node node, std::string_view what, std::string help) {
    if (!node) return;
    report(Rule::bad_value, node,
           fmt::format("{} {}, but must be {}", subject(node), seen(node), what), std::move(help));
}

std::string DocumentReader::suggestion(std::string_view word, Words words) {
    constexpr std::size_t max_comparisons = 300'000;
    if (comparisons_ > max_comparisons) return {};
    comparisons_ += words.size();
    return shapekit::suggestion(word, words);
}

Findings DocumentReader::take_findings() {
    const auto identity = [](const Flaw& flaw) { return std::tie(flaw.offset, flaw.message); };
    std::ranges::sort(flaws_, {}, identity);
    const auto repeats = std::ranges::unique(flaws_, {}, identity);
    flaws_.erase(repeats.begin(), repeats.end());
    return document_->findings(std::exchange(flaws_, {}));
}

}  // namespace shapekit
