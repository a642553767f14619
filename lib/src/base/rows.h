#pragma once

#include <algorithm>
#include <cassert>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/index_set.h"

// Arrays with a row for each body, piece or the like. To save or restore one, as copying.h tells,
// takes time for the rows that change and none for the rest of a level.

namespace shapekit {

/// A flat array that knows which of its rows have changed.
///
/// Every other row equals that of a baseline, which the array shares with its copies. A copy holds
/// just the changed rows, so it cannot be read: it is only for assigning from.
template <class T>
class Rows {
public:
    Rows() = default;
    Rows(Rows&&) noexcept = default;
    Rows& operator=(Rows&&) noexcept = default;
    ~Rows() = default;

    Rows(const Rows& live) : pinned_(live.pinned_), saved_size_(live.size()) {
        // NOLINTNEXTLINE(bugprone-copy-constructor-mutates-argument): no row changes.
        live.renew_baseline();
        baseline_ = live.baseline_;
        changed_ = live.changed_;
        rows_.reserve(changed_.size());
        for (const auto [first, last] : changed_.runs())
            rows_.insert(rows_.end(), live.data() + first, live.data() + last);
    }

    Rows& operator=(const Rows& saved) {
        if (this == &saved) return *this;
        assert(saved.rows_.size() == saved.changed_.size());
        return_to_baseline(saved);
        rows_.resize(saved.saved_size_);
        const T* next = saved.data();
        for (const auto [first, last] : saved.changed_.runs()) {
            std::copy_n(next, last - first, rows_.data() + first);
            next += last - first;
        }
        changed_ = saved.changed_;
        pinned_ = saved.pinned_;
        return *this;
    }

    std::size_t size() const { return rows_.size(); }
    bool empty() const { return rows_.empty(); }
    const T* data() const { return rows_.data(); }
    const T& operator[](std::size_t row) const { return rows_[row]; }
    std::span<const T> all() const { return rows_; }

    /// The reference must not be kept while the array is copied.
    T& edit(std::size_t row) {
        changed_.insert(row);
        return rows_[row];
    }

    /// Replaces a row, or appends one if `row` is the size.
    void put(std::size_t row, T value) {
        if (row == size()) rows_.emplace_back();
        edit(row) = std::move(value);
    }

    void push_back(T value) { put(size(), std::move(value)); }

    void grow_to(std::size_t count) {
        while (size() < count) push_back({});
    }

protected:
    std::vector<T> rows_;
    IndexSet pinned_;  ///< Those that count as changed for good.

private:
    /// Once so many rows have changed that they had better be shared again.
    void renew_baseline() const {
        if (changed_.size() - pinned_.size() <= (baseline_ ? 32 + size() / 16 : 0)) return;
        baseline_ = std::make_shared<const std::vector<T>>(rows_);
        changed_ = pinned_;
    }

    void return_to_baseline(const Rows& saved) {
        if (baseline_ != saved.baseline_) {
            baseline_ = saved.baseline_;
            if (baseline_) rows_ = *baseline_;
        } else if (baseline_ && changed_ != saved.changed_) {
            for (const auto [first, last] : changed_.runs()) {
                for (std::size_t row = first; row < std::min(last, baseline_->size()); ++row)
                    rows_[row] = (*baseline_)[row];
            }
        }
    }

    mutable std::shared_ptr<const std::vector<T>> baseline_;
    mutable IndexSet changed_;
    std::size_t saved_size_ = 0;  ///< In a copy: the original's size.
};

/// The same with rows that every step changes. They are written directly, and always copied.
template <class T>
class MovingRows : public Rows<T> {
public:
    using Rows<T>::operator[];
    using Rows<T>::data;
    using Rows<T>::all;

    /// These may write only to rows that move. Any other takes `edit`.
    T& operator[](std::size_t row) { return this->rows_[row]; }
    T* data() { return this->rows_.data(); }
    std::span<T> all() { return this->rows_; }

    void put(std::size_t row, bool moves, T value = {}) {
        Rows<T>::put(row, std::move(value));
        if (moves) this->pinned_.insert(row);
    }

    /// The row no longer moves.
    void settle(std::size_t row) { this->pinned_.erase(row); }
};

/// Large rows that only some indices have. All the rest share one spare row.
template <class T>
class SparseRows {
public:
    SparseRows() : values_(1) {}

    void push_back(bool has_row) {
        const std::uint32_t place = has_row ? free_.take(1, values_.size()) : 0;
        if (place == values_.size()) values_.emplace_back();
        places_.push_back(place);
    }

    void erase(std::size_t index) {
        if (!contains(index)) return;
        (*this)[index] = {};
        free_.give(std::exchange(places_.edit(index), 0), 1);
    }

    std::size_t size() const { return places_.size(); }
    bool contains(std::size_t index) const { return places_[index] != 0; }
    T& operator[](std::size_t index) { return values_[places_[index]]; }
    const T& operator[](std::size_t index) const { return values_[places_[index]]; }

private:
    Rows<std::uint32_t> places_;
    std::vector<T> values_;
    FreeRuns free_;
};

/// Values that several users share by index. A row is used again once its last user has let go.
template <class T>
class Pool {
public:
    /// It has one user.
    std::uint32_t add(T value) {
        const std::uint32_t index = free_.take(1, values_.size());
        values_.put(index, std::move(value));
        users_.put(index, 1);
        return index;
    }

    std::uint32_t share(std::uint32_t index) {
        ++users_.edit(index);
        return index;
    }

    void release(std::uint32_t index) {
        if (--users_.edit(index) > 0) return;
        values_.edit(index) = {};
        free_.give(index, 1);
    }

    std::uint32_t users(std::uint32_t index) const {
        return index < users_.size() ? users_[index] : 0;
    }
    const T& operator[](std::uint32_t index) const { return values_[index]; }
    T& edit(std::uint32_t index) { return values_.edit(index); }

private:
    Rows<T> values_;
    Rows<std::uint32_t> users_;
    FreeRuns free_;
};

}  // namespace shapekit
