#include "run/record_expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/blanks.h"
#include "base/findings.h"
#include "base/source.h"
#include "base/words.h"

// Names may hold dots, spaces and brackets, as "Cube (1)" does. So an expression is taken apart
// from its ends, and what is left in the middle is a name.

namespace shapekit {
namespace {

using Function = RecordExpression::Function;
using Quantity = RecordExpression::Quantity;

// In the order of the enums.
constexpr auto function_words =
    std::to_array<std::string_view>({"max", "min", "touch", "hits", "rest"});
constexpr auto quantity_words = std::to_array<std::string_view>(
    {"position.x", "position.y", "velocity.x", "velocity.y", "angle", "angular_velocity",
     "elevation", "speed", "time", "impulse"});

constexpr auto body_quantities = std::span(quantity_words).first<8>();
constexpr auto contact_quantities = std::span(quantity_words).last<3>();
constexpr auto rest_quantities = std::span(quantity_words).subspan<8, 1>();

/// The first comma outside brackets and quotes.
std::size_t operand_end(std::string_view text) {
    int depth = 0;
    const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
    for (std::size_t i = is_quoted ? text.find(text[0], 1) : 0; i < text.size(); ++i) {
        if (text[i] == '(' || text[i] == '[') ++depth;
        if (text[i] == ')' || text[i] == ']') --depth;
        if (text[i] == ',' && depth <= 0) return i;
    }
    return text.size();
}

/// Every view that it takes is a part of the expression's text.
class ExpressionParser {
public:
    explicit ExpressionParser(RecordExpression& expression) : expression_(expression) {}

    Result<void> parse(std::string_view text) {
        const std::size_t open = text.find('(');
        if (open == std::string_view::npos) return parse_property(text);
        const std::string_view word = without_blanks(text.substr(0, open));
        const auto* known = std::ranges::find(function_words, word);
        if (known == function_words.end()) {
            const bool is_call = text.ends_with(')') ||
                                 (word.size() == open && !nearest(word, function_words).empty());
            if (!is_call) return parse_property(text);
            return fault(word, quote(word) + " is no function", suggestion(word, function_words));
        }
        expression_.function = static_cast<Function>(known - function_words.begin());
        const std::size_t close = text.rfind(')');
        if (close == std::string_view::npos || close < open)
            return fault(text.substr(open), "this bracket is not closed");
        return parse_call(word, without_blanks(text.substr(open + 1, close - open - 1)),
                          without_blanks(text.substr(close + 1)));
    }

private:
    Error fault(std::string_view where, std::string message, std::string help = {}) const {
        return expression_.fault(Rule::syntax, offset_of(where), std::move(message),
                                 std::move(help));
    }

    std::size_t offset_of(std::string_view part) const {
        return static_cast<std::size_t>(part.data() - expression_.text.data());
    }

    Result<void> parse_call(std::string_view word, std::string_view inside, std::string_view tail) {
        const Function function = expression_.function;
        const bool is_extreme = function == Function::max || function == Function::min;
        if (is_extreme && !tail.empty())
            return fault(tail, fmt::format("nothing may follow {}(...)", word),
                         fmt::format("write it as {}(ball.speed)", word));
        if (is_extreme) return parse_property(inside);
        if (Result<void> taken = parse_operands(word, inside); !taken) return taken;
        if (function == Function::touch) return parse_tail(word, tail, contact_quantities);
        if (function == Function::rest) return parse_tail(word, tail, rest_quantities);
        return tail.empty() ? Result<void>{} : fault(tail, "nothing may follow hits(...)");
    }

    Result<void> parse_operands(std::string_view word, std::string_view inside) {
        const std::size_t comma = operand_end(inside);
        if (!expression_.is_about_contacts()) {
            if (comma == inside.size()) return add_operand(inside);
            return fault(inside.substr(comma), "rest takes one name", "a glob may match several");
        }
        const std::string_view second =
            without_blanks(inside.substr(std::min(comma + 1, inside.size())));
        if (comma == inside.size() || operand_end(second) < second.size())
            return fault(second.substr(operand_end(second)),
                         fmt::format("{} takes two names", word),
                         fmt::format("write it as {}(ball,pig); * stands for anything", word));
        const Result<void> first = add_operand(inside.substr(0, comma));
        return first ? add_operand(second) : first;
    }

    /// ".time" or the like, after a call.
    Result<void> parse_tail(std::string_view word, std::string_view tail,
                            std::span<const std::string_view> known) {
        if (!tail.starts_with('.'))
            return fault(tail, fmt::format("{}(...) needs a dot and a quantity after it", word),
                         "expected " + listed(known));
        tail.remove_prefix(1);
        if (std::ranges::find(known, tail) == known.end())
            return fault(tail, fmt::format("{}(...) has no {}", word, quote(tail)),
                         suggestion(tail, known));
        take_quantity(tail);
        return {};
    }

    /// "ball.position.x" or the like.
    Result<void> parse_property(std::string_view text) {
        for (const std::string_view word : body_quantities) {
            if (!text.ends_with(fmt::format(".{}", word))) continue;
            take_quantity(word);
            return add_operand(text.substr(0, text.size() - word.size() - 1));
        }
        std::size_t dot = text.rfind('.');
        if (dot == std::string_view::npos)
            return fault(text, quote(text) + " is not a body's name, a dot and a quantity",
                         "write it as ball.speed, max(ball.position.y) or touch(ball,pig).time");
        const std::size_t earlier = text.substr(0, dot).rfind('.');
        if (text.size() - dot <= 2 && earlier != std::string_view::npos) dot = earlier;
        const std::string_view unknown = text.substr(dot + 1);
        return fault(unknown, "a body has no " + quote(unknown),
                     suggestion(unknown, body_quantities));
    }

    void take_quantity(std::string_view word) {
        expression_.quantity =
            static_cast<Quantity>(std::ranges::find(quantity_words, word) - quantity_words.begin());
    }

    Result<void> add_operand(std::string_view text) {
        text = without_blanks(text);
        if (text.size() > 1 && text[0] == text.back() && (text[0] == '"' || text[0] == '\''))
            text = text.substr(1, text.size() - 2);
        if (text.empty()) return fault(text, "a name is missing here");
        expression_.operands.push_back({std::string(text), offset_of(text)});
        return {};
    }

    RecordExpression& expression_;
};

}  // namespace

Result<RecordExpression> RecordExpression::parse(std::string_view text) {
    RecordExpression expression{std::string(text)};
    const Result<void> parsed = ExpressionParser(expression).parse(without_blanks(expression.text));
    if (!parsed) return parsed.error();
    return expression;
}

Error RecordExpression::fault(Rule rule, std::size_t offset, std::string message,
                              std::string help) const {
    Error error = failure(
        Source("<expression>", text).finding(rule, offset, std::move(message), std::move(help)));
    error.code = Errc::invalid_argument;
    return error;
}

bool RecordExpression::means_same(const RecordExpression& other) const {
    return function == other.function && quantity == other.quantity &&
           std::ranges::equal(operands, other.operands, {}, &Operand::pattern, &Operand::pattern);
}

}  // namespace shapekit
