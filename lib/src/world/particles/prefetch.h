#pragma once

#include <hwy/cache_control.h>

#include <atomic>

namespace shapekit {

/// Asks the cache for what will soon be read. The fence costs no instruction; without it GCC sees
/// no effect in a function that only prefetches, and drops the calls to it.
template <class T>
void prefetch_line(const T* address) {
    hwy::Prefetch(address);
    std::atomic_signal_fence(std::memory_order_acq_rel);
}

}  // namespace shapekit
