#pragma once

#include <atomic>
#include <memory>
#include <utility>

// A snapshot of a world is a copy of it, and a restore is an assignment from that copy. So a member
// is saved unless its type says otherwise, as these and those of rows.h do. The copy is never used
// for anything else: it lacks the working memory, and its references are to the original.

namespace shapekit {

/// Working memory, whose content cannot affect a result. It is neither saved nor restored.
template <class T>
struct Scratch : T {
    using T::T;
    Scratch() = default;
    Scratch(const Scratch& /*other*/) : T() {}  // NOLINT(bugprone-copy-constructor-init)
    Scratch& operator=(const Scratch& /*other*/) { return *this; }
    ~Scratch() = default;
};

/// The same for what must not outlast the state that it was made from: a restore clears it.
template <class T>
struct Cache : T {
    Cache() = default;
    Cache(const Cache& /*other*/) : T() {}  // NOLINT(bugprone-copy-constructor-init)
    Cache& operator=(const Cache& /*other*/) {
        T::clear();
        return *this;
    }
    ~Cache() = default;
};

/// What a world keeps through a restore, such as the references between its parts.
template <class T>
struct Kept : T {
    Kept() = default;
    explicit Kept(T value) : T(std::move(value)) {}
    Kept(const Kept&) = default;
    Kept& operator=(const Kept& /*other*/) { return *this; }
    ~Kept() = default;
};

/// A value that seldom changes, and that copies share until one of them changes it.
template <class T>
class Shared {
public:
    explicit Shared(T value = T()) : value_(std::make_shared<T>(std::move(value))) {}

    const T& operator*() const { return *value_; }
    const T* operator->() const { return value_.get(); }

    T& edit() {
        if (value_.use_count() > 1) value_ = std::make_shared<T>(*value_);
        // The last other owner may have been reading it on another thread.
        std::atomic_thread_fence(std::memory_order_acquire);
        return *value_;
    }

private:
    std::shared_ptr<T> value_;
};

}  // namespace shapekit
