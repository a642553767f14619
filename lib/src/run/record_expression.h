#pragma once

#include <shapekit/result.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit {

/// One figure to take from a run, such as `ball.speed` or `touch(ball,pig).time`.
struct RecordExpression {
    enum class Function : std::uint8_t { max, min, touch, hits, rest, final_value };

    /// Of a body, and from `time` on, of an event.
    enum class Quantity : std::uint8_t {
        x,
        y,
        velocity_x,
        velocity_y,
        angle,
        angular_velocity,
        elevation,
        speed,
        time,
        impulse
    };

    /// A name or a glob.
    struct Operand {
        std::string pattern;
        std::size_t offset = 0;  ///< In `text`.
    };

    std::string text;
    Function function = Function::final_value;
    Quantity quantity = Quantity::time;
    std::vector<Operand> operands;

    /// Fails as `fault` does.
    static Result<RecordExpression> parse(std::string_view text);

    /// An `Errc::invalid_argument` with one finding, whose caret is at `offset`.
    Error fault(Rule rule, std::size_t offset, std::string message, std::string help) const;

    /// Whether they differ at most in spaces and quotes.
    bool means_same(const RecordExpression& other) const;

    bool is_about_contacts() const {
        return function == Function::touch || function == Function::hits;
    }
};

}  // namespace shapekit
