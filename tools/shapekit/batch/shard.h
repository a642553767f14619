#pragma once

#include <shapekit/result.h>

#include <cstdint>
#include <string_view>

namespace shapekit::tool {

/// One process's part of a batch: the runs that leave `index` when divided by `count`.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
    bool under_mpirun = false;  ///< Which ends every shard once one exits with a failure.

    bool has(std::uint64_t run) const { return run % count == index; }
    std::uint64_t run(std::uint64_t nth) const { return index + nth * count; }
    std::uint64_t share_of(std::uint64_t runs) const { return (runs + count - 1 - index) / count; }
};

/// Takes "I/N", or "auto" to ask the launcher. Fails with `Errc::invalid_argument`.
Result<Shard> parse_shard(std::string_view text);

}  // namespace shapekit::tool
