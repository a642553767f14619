#pragma once

#include <shapekit/finding.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text/document.h"

namespace shapekit {

/// The finite numbers that a key allows.
struct NumberRange {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
    bool excludes_min = false;
};

inline constexpr NumberRange above_zero{.min = 0, .excludes_min = true};
inline constexpr NumberRange zero_or_more{.min = 0};
inline constexpr NumberRange zero_to_one{.min = 0, .max = 1};

using Words = std::span<const std::string_view>;

template <class... Word>
constexpr auto words(const Word&... word) {
    return std::array{std::string_view{word}...};
}

/// The number that a scalar spells, also in YAML's own forms, such as `0x1F` and `.inf`.
std::optional<double> number_in(Node node);

/// Takes typed values out of a document and collects a finding for each that is wrong.
///
/// An absent node gives no value and no finding, and a wrong one gives no value and one finding.
/// So `reader.number(body["friction"], zero_or_more).value_or(0.6)` reads an optional key, and
/// reading goes on after a fault until every fault has been seen.
class DocumentReader {
public:
    explicit DocumentReader(const Document& document);

    /// Whether `node` is a list; a key with nothing after it counts as an empty one.
    bool list(Node node);

    /// Whether `node` is a map, with any keys; a key with nothing after it counts as an empty one.
    bool map(Node node);

    /// Whether `node` is a map. Each key that is not among `keys` is reported, unless it
    /// starts with one of `free_prefixes`.
    bool map(Node node, Words keys, Words free_prefixes = {});

    /// Whether `map` saw a misspelling of `key` in `parent`, or the document repeats such a key.
    /// What is missing from its value may then only follow from that.
    bool is_in_doubt(Node parent, std::string_view key) const;

    /// `parent[key]`. Reports that it is missing, unless `map` has reported a misspelling of it.
    Node required(Node parent, std::string_view key);

    /// Any scalar, as text.
    std::optional<std::string_view> text(Node node);

    /// A finite number, quoted or not.
    std::optional<double> number(Node node, const NumberRange& range = {});

    /// A number within the limit on coordinates.
    std::optional<double> coordinate(Node node, const NumberRange& range = {});

    /// Any number, NaN and infinity too, for callers that judge those themselves.
    std::optional<double> unchecked_number(Node node);

    /// A whole number, also when written as `3.0`, `1e3` or `0x1F`.
    std::optional<std::int64_t> integer(
        Node node, std::int64_t min, std::int64_t max = std::numeric_limits<std::int64_t>::max());

    /// `true`, `yes` or `on`, or their opposites, in any case.
    std::optional<bool> boolean(Node node);

    /// Which of `words`, all in lower case, the node spells in any case.
    std::optional<std::size_t> choice(Node node, Words words);

    /// The same for words in the order of an enum.
    template <class Enum>
    std::optional<Enum> choice(Node node, Words words) {
        const std::optional<std::size_t> index = choice(node, words);
        return index ? std::optional{static_cast<Enum>(*index)} : std::nullopt;
    }

    /// Whether `node` is a list of `size` items. `form`, such as "[x, y]", is for the message.
    bool tuple(Node node, std::size_t size, std::string_view form);

    /// Two coordinates: `[x, y]`, or `{x: 1, y: 2}` with `fallback` for a part that is left out.
    std::optional<Vec2> vector(Node node, Vec2 fallback = {});

    void report(Rule rule, Node node, std::string message, std::string help = {});
    void report(Flaw flaw) { flaws_.push_back(std::move(flaw)); }

    /// Reports `bad-value`, as in "`mass` is a list, but must be a number".
    void expected(Node node, std::string_view what, std::string help = {});

    /// Help for a word that is not among `words`, or nothing. It gives up after
    /// many comparisons, so that many wrong names among many names take linear time.
    std::string suggestion(std::string_view word, Words words);

    /// How many findings there are so far.
    std::size_t count() const { return flaws_.size(); }

    /// The findings, in order of position. One reached through several aliases is
    /// listed once.
    Findings take_findings();

private:
    void unknown_key(Node parent, std::size_t index, Words keys);

    const Document* document_;
    std::vector<Flaw> flaws_;
    std::size_t comparisons_ = 0;
    std::set<std::string_view> repeated_;
    std::set<std::pair<std::uint32_t, std::string>> misspelt_;  ///< A map's offset, and the key.
};

}  // namespace shapekit
