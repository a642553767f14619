#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/hash.h"

namespace shapekit {

/// One hash of many values, in which their order and where each ends both count.
class Digest {
public:
    Digest& add(std::string_view text) { return add_items(std::span{text}); }
    Digest& add(std::uint64_t number) { return add_items(std::span{&number, 1}); }
    Digest& add(double number) { return add(std::bit_cast<std::uint64_t>(number)); }

    /// `T` must have no padding.
    template <class T>
    Digest& add_items(std::span<T> items) {
        value_ = hash_bytes(std::as_bytes(items), value_);
        return *this;
    }

    std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 0;
};

}  // namespace shapekit
