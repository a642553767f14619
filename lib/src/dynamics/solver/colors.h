#pragma once

#include <unordered_map>
#include <vector>

#include "dynamics/pairs.h"

namespace shapekit {

/// Colours the contact graph greedily: pairs of one colour share no dynamic body, so they can be
/// solved at once. A pair's colour depends only on what its own bodies already touch.
///
/// Odd colours are for pairs with one dynamic body, and even ones for pairs with two.
class Colors {
public:
    std::uint32_t acquire(Bodies& bodies, const Link& link);
    void release(Bodies& bodies, const Link& link, std::uint32_t color);

private:
    /// Which of the colours 64 * `index` onwards `slot` has in use.
    std::uint64_t& word(Bodies& bodies, Slot slot, std::uint32_t index);

    std::unordered_map<Slot, std::vector<std::uint64_t>> later_words_;
};

}  // namespace shapekit
