#pragma once

#include <cassert>
#include <cstdint>

#include "world/particles/grid_layout.h"

namespace shapekit {

/// A particle in the broad phase, in one word, so that one subtraction tests two for overlap.
///
/// From the top come four fields of 10 bits, for the left, bottom, ~right and ~top of its
/// `MoveBox`, and then an index of 24. The fields wrap round every 16 cells, so boxes that are far
/// apart may seem to overlap, but those that do overlap always seem to.
class ParticleProxy {
public:
    ParticleProxy() = default;

    /// The box is at most two cells wide.
    ParticleProxy(const MoveBox& box, std::uint32_t index)
        : bits_(field(box.left, 3) | field(box.bottom, 2) | field(~box.right, 1) |
                field(~box.top, 0) | index) {
        assert(index <= index_mask);
    }

    std::uint32_t index() const { return static_cast<std::uint32_t>(bits_ & index_mask); }

    ParticleProxy with_index(std::uint32_t index) const {
        assert(index <= index_mask);
        ParticleProxy proxy;
        proxy.bits_ = (bits_ & ~index_mask) | index;
        return proxy;
    }

    /// The right, top, ~left and ~bottom of the box grown by `margin`, which is at least 1 since a
    /// field may lend 1 to the next when a proxy is subtracted.
    std::uint64_t probe(std::uint64_t margin = 1) const {
        const std::uint64_t sides = ~bits_ >> index_bits;
        return (sides << 44 | sides >> 20 << index_bits) + margin * ones;
    }

    /// 1 if the boxes overlap and 0 if not, to count by without a branch.
    std::uint32_t touches(std::uint64_t probe) const {
        return ((probe - bits_) & 512 * ones) == 0 ? 1 : 0;
    }

private:
    static constexpr unsigned index_bits = 24;
    static constexpr std::uint64_t index_mask = (1U << index_bits) - 1;
    static constexpr std::uint64_t ones = std::uint64_t{0x4010'0401}
                                          << index_bits;  // In each field.

    static std::uint64_t field(std::uint32_t side, unsigned place) {
        return std::uint64_t{side & 1023U} << (index_bits + 10 * place);
    }

    std::uint64_t bits_ = 0;
};

}  // namespace shapekit
