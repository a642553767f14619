#include "formats/native/text_parser.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "formats/native/text_tokens.h"

namespace shapekit {
namespace {

/// Bytes that may be looked at past the start of a word.
constexpr std::ptrdiff_t look_ahead = 16;

/// Eight characters, the first in the lowest byte.
std::uint64_t load(const char* text) {
    std::uint64_t word = 0;
    if constexpr (std::endian::native == std::endian::little) {
        std::memcpy(&word, text, sizeof word);
    } else {
        for (int i = 7; i >= 0; --i) word = word << 8U | static_cast<unsigned char>(text[i]);
    }
    return word;
}

/// The number that eight digits spell, one a byte: pairs, then fours, then all.
std::uint64_t join_digits(std::uint64_t digits) {
    digits = (digits * (10 * 0x100 + 1)) >> 8U & 0x00FF00FF00FF00FFU;
    digits = (digits * (100 * 0x10000 + 1)) >> 16U & 0x0000FFFF0000FFFFU;
    return (digits * (10000 * 0x100000000U + 1)) >> 32U;
}

/// Reads a number of at most seven characters after its sign, with no branch on its form. Gives
/// the white space after it, or null. One division of two exact numbers rounds correctly.
const char* read_short_number(const char* text, double& value) {
    static constexpr std::array<double, 16> divisors{1,  10,  100,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     -1, -10, -100, -1e3, -1e4, -1e5, -1e6, -1e7};
    constexpr std::uint64_t ones = 0x0101010101010101U;
    const unsigned negative = *text == '-' ? 1 : 0;
    const std::uint64_t word = load(text + negative);
    // The first byte at or below a space is flagged exactly; the borrow spoils only later ones.
    const std::uint64_t blanks = (word - 0x21 * ones) & ~word & 0x80 * ones;
    const auto size = static_cast<unsigned>(std::countr_zero(blanks)) / 8;
    if (size - 1 > 6) return nullptr;

    // The characters move to the top, so the last digit is in the highest byte.
    std::uint64_t digits = (word ^ '0' * ones) << (64 - 8 * size);
    const std::uint64_t point = (digits & 0x10 * ones) >> 4U;  // '.' ^ '0' has this bit; no digit.
    const std::uint64_t before = point - (point != 0 ? 1 : 0);
    digits ^= point * ('.' ^ '0');
    const std::uint64_t others = (digits | (digits + 0x06 * ones)) & 0xF0 * ones;
    const char* end = text + negative + size;
    if ((others | (digits & point * 0xFF) | (point & before)) != 0 || !is_ascii_space(*end) ||
        (size == 1 && point != 0))
        return nullptr;
    digits += (digits & before) * 0xFF;  // Moves what is before the point up into its place.
    const auto decimals = static_cast<unsigned>(std::countl_zero(point)) / 8 % 8;
    value = static_cast<double>(static_cast<std::int64_t>(join_digits(digits))) /
            divisors[decimals + 8 * negative];
    return end;
}

class PlainReader {
public:
    explicit PlainReader(std::string_view text)
        : text_(text), safe_end_(text.data() + text.size() - look_ahead) {}

    /// Reads the shape at `at`, a word's start. Gives the start of the next shape, or null.
    const char* read(const char* at, Survey& survey) {
        const char* const begin = at;
        ShapeKind kind = ShapeKind::circle;
        std::size_t count = circle_numbers;
        if (take(at, "poly")) {
            double vertices = 0;
            at = skip_space(at);
            at = at == nullptr ? nullptr : read_number(at, vertices);
            const bool fits = vertices >= 0 && vertices <= greatest_max_vertices;
            if (at == nullptr || !fits) return nullptr;
            const auto whole = static_cast<int>(vertices);
            if (whole != vertices) return nullptr;
            kind = ShapeKind::polygon;
            count = placement_numbers + 2 * static_cast<std::size_t>(whole);
        } else if (take(at, "box")) {
            kind = ShapeKind::box;
            count = box_numbers;
        } else if (!take(at, "circle")) {
            return nullptr;
        }
        for (std::size_t i = 0; i < count; ++i) {
            at = skip_space(at);
            if (at == nullptr) return nullptr;
            at = read_number(at, numbers_[i]);
            if (at == nullptr) return nullptr;
        }
        const char* const next = skip_to_word(at);
        if (next == nullptr || (*next != 'p' && *next != 'b' && *next != 'c')) return nullptr;
        survey.add({kind, std::span(numbers_).first(count)}, {offset(begin), offset(at)});
        return next;
    }

    /// Past white space and comments; null near the end of the text.
    const char* skip_to_word(const char* at) const {
        for (; at < safe_end_; ++at) {
            if (*at == '#')
                at = text_.data() + line_end(text_, offset(at)) - 1;
            else if (!is_ascii_space(*at))
                return at;
        }
        return nullptr;
    }

    std::uint32_t offset(const char* at) const {
        return static_cast<std::uint32_t>(at - text_.data());
    }

private:
    static bool take(const char*& at, std::string_view word) {
        if (std::memcmp(at, word.data(), word.size()) != 0 || !is_ascii_space(at[word.size()]))
            return false;
        at += word.size();
        return true;
    }

    /// `at` is on white space.
    const char* skip_space(const char* at) const {
        while (++at < safe_end_) {
            if (*at > ' ' || !is_ascii_space(*at)) return at;
        }
        return nullptr;
    }

    const char* read_number(const char* at, double& value) const {
        if (const char* end = read_short_number(at, value)) return end;
        const auto [end, error] = std::from_chars(at, safe_end_, value);
        // "nan(...)" is one number to from_chars, but not to the tokens.
        const bool whole = error == std::errc{} && end < safe_end_ && is_ascii_space(*end);
        return whole && end[-1] != ')' ? end : nullptr;
    }

    std::string_view text_;
    const char* safe_end_;
    std::array<double, placement_numbers + std::size_t{2} * greatest_max_vertices> numbers_;
};

}  // namespace

std::size_t read_plain_shapes(std::string_view text, std::size_t at, Survey& survey) {
    if (text.size() <= at + look_ahead) return at;
    PlainReader reader(text);
    for (const char* next = text.data() + at; next != nullptr;) {
        at = reader.offset(next);
        next = survey.size() < limits::shapes ? reader.read(next, survey) : nullptr;
    }
    return at;
}

}  // namespace shapekit
