#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace shapekit {

/// Random choices that are the same on every platform and run, unlike `std::shuffle`'s.
class Shuffler {
public:
    std::uint32_t below(std::size_t count) {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<std::uint32_t>(((state_ >> 32U) * count) >> 32U);
    }

    template <class T>
    void shuffle(std::span<T> items) {
        for (std::size_t left = items.size(); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    std::uint64_t state_ = 1;
};

}  // namespace shapekit
