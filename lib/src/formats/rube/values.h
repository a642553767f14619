#pragma once

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "base/words.h"
#include "text/document_reader.h"

namespace shapekit::rube {

/// Values as R.U.B.E. writes them. One that is absent is 0.
struct Values {
    DocumentReader& reader;

    /// Text is the bits of a 32-bit float, in hexadecimal.
    double number(Node node) const {
        if (!node.is_quoted()) return reader.number(node).value_or(0);
        const std::string_view text = node.text();
        std::uint32_t bits = 0;
        const char* end = std::from_chars(text.data(), text.data() + text.size(), bits, 16).ptr;
        const auto value = std::bit_cast<float>(bits);
        if (text.size() == 8 && end == text.data() + 8 && std::isfinite(value)) return value;
        reader.expected(node, "a finite number, or the 8 hexadecimal digits of one");
        return 0;
    }

    /// The zero vector is written as the number 0.
    Vec2 vector(Node node) const {
        if (parse_number(node.text()) == 0 || !reader.map(node)) return {};
        return {number(node["x"]), number(node["y"])};
    }

    bool flag(Node node) const { return reader.boolean(node).value_or(false); }
};

}  // namespace shapekit::rube
