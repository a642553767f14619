#pragma once

#include <shapekit/vec2.h>

#include <optional>
#include <string_view>

namespace shapekit::svg {

inline constexpr std::string_view white_space = " \t\r\n\f";

std::string_view trimmed(std::string_view text);

/// Without the quotes, if it has a pair.
std::string_view unquoted(std::string_view text);

/// Removes and gives the text up to the first `separators` outside quotes and brackets, and removes
/// that separator too.
std::string_view take_until(std::string_view& text, std::string_view separators);

/// What follows "name(" up to the matching bracket, if `value` starts so. It is removed.
std::optional<std::string_view> take_call(std::string_view& value, std::string_view name);

/// Reads numbers as SVG writes them, where "1-2" and "0.6.5" are two each. Every call first skips
/// white space, and one that fails takes nothing more.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    std::string_view rest();
    bool is_done() { return rest().empty(); }
    bool take(char c);

    /// Finite.
    std::optional<double> number();

    /// The letters, or the percent sign, right after a number.
    std::string_view unit();

    /// These also take a comma that follows.
    std::optional<double> listed_number();
    std::optional<Vec2> listed_point();
    std::optional<bool> listed_flag();

private:
    std::string_view rest_;
};

}  // namespace shapekit::svg
