#include "dynamics/solver/colors.h"

#include <bit>
#include <cassert>

namespace shapekit {
namespace {

/// The pair's dynamic bodies; the same one twice if it has only one.
std::pair<Slot, Slot> dynamic_slots(const Bodies& bodies, const Link& link) {
    return {bodies.is_dynamic(link.slot_a) ? link.slot_a : link.slot_b,
            bodies.is_dynamic(link.slot_b) ? link.slot_b : link.slot_a};
}

}  // namespace

std::uint32_t Colors::acquire(Bodies& bodies, const Link& link) {
    const auto [a, b] = dynamic_slots(bodies, link);
    assert(bodies.is_dynamic(a) && bodies.is_dynamic(b));
    const std::uint64_t allowed = a == b ? 0xaaaaaaaaaaaaaaaa : 0x5555555555555555;
    for (std::uint32_t index = 0;; ++index) {
        std::uint64_t& used_a = word(bodies, a, index);
        std::uint64_t& used_b = word(bodies, b, index);
        const std::uint64_t free = allowed & ~(used_a | used_b);
        if (free == 0) continue;
        const auto bit = static_cast<std::uint32_t>(std::countr_zero(free));
        used_a |= std::uint64_t{1} << bit;
        used_b |= std::uint64_t{1} << bit;
        return 64 * index + bit;
    }
}

void Colors::release(Bodies& bodies, const Link& link, std::uint32_t color) {
    const auto [a, b] = dynamic_slots(bodies, link);
    const std::uint64_t bit = std::uint64_t{1} << color % 64;
    assert((word(bodies, a, color / 64) & word(bodies, b, color / 64) & bit) != 0);
    for (const Slot slot : {a, b}) word(bodies, slot, color / 64) &= ~bit;
}

std::uint64_t& Colors::word(Bodies& bodies, Slot slot, std::uint32_t index) {
    if (index == 0) return bodies.colors[slot];
    std::vector<std::uint64_t>& words = later_words_[slot];
    if (words.size() < index) words.resize(index);
    return words[index - 1];
}

}  // namespace shapekit
