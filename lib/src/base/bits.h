#pragma once

#include <bit>
#include <cstdint>

namespace shapekit {

/// The positions of a word's set bits, lowest first: `for (const auto i : SetBits{word})`.
struct SetBits {
    std::uint64_t word;

    SetBits begin() const { return *this; }
    static SetBits end() { return {0}; }
    std::uint32_t operator*() const { return static_cast<std::uint32_t>(std::countr_zero(word)); }
    void operator++() { word &= word - 1; }
    friend bool operator==(SetBits, SetBits) = default;
};

}  // namespace shapekit
