#pragma once

#include <fmt/compile.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "output.h"

namespace shapekit::tool {

/// Gathers many small pieces of text for stdout, at little more than the cost of copying them.
class PrintBuffer {
public:
    /// Text as it is; numbers in the shortest form that reads back exactly.
    template <class... Piece>
    void write(const Piece&... piece) {
        (put(piece), ...);
    }

    /// Hands what has been gathered to `print`.
    void flush() { print({buffer_.data(), std::exchange(used_, 0)}); }

private:
    static constexpr std::size_t longest_number = 32;

    void put(std::string_view text) {
        if (text.size() > buffer_.size() - used_) {
            flush();
            print(text);
            return;
        }
        std::memcpy(buffer_.data() + used_, text.data(), text.size());
        used_ += text.size();
    }

    void put(std::uint64_t number) { put_number(number); }
    void put(double number) { put_number(number + 0.0); }  // Turns -0 into 0.

    template <class Number>
    void put_number(Number number) {
        if (longest_number > buffer_.size() - used_) flush();
        const char* end = fmt::format_to(buffer_.data() + used_, FMT_COMPILE("{}"), number);
        used_ = static_cast<std::size_t>(end - buffer_.data());
    }

    std::array<char, std::size_t{1} << 16> buffer_{};
    std::size_t used_ = 0;
};

}  // namespace shapekit::tool
