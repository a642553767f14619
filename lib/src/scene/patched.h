#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

namespace shapekit {

/// A list that either has all its items, or only those in which it differs from another list. So a
/// variation of a scene costs nothing for the bodies that it leaves alone.
template <class T>
class Patched {
public:
    Patched() = default;
    Patched(Patched&&) noexcept = default;
    Patched& operator=(Patched&&) noexcept = default;
    ~Patched() = default;

    /// Shares the items of `whole`, which must change no more. It cannot grow.
    static Patched over(const Patched& whole) {
        Patched patched;
        patched.base_ = whole.base_;
        patched.is_whole_ = false;
        return patched;
    }

    std::size_t size() const { return base_->size(); }
    bool empty() const { return base_->empty(); }

    const T& operator[](std::size_t index) const {
        const auto patch = patches_.find(index);
        return patch != patches_.end() ? patch->second : (*base_)[index];
    }

    auto all() const {
        return std::views::iota(std::size_t{0}, size()) |
               std::views::transform([this](std::size_t i) -> const T& { return (*this)[i]; });
    }

    /// The items as they are without the patches.
    const std::vector<T>& base() const { return *base_; }

    /// The indices of the items that it does not share, in rising order.
    std::vector<std::size_t> own() const {
        std::vector<std::size_t> indices(is_whole_ ? size() : 0);
        std::iota(indices.begin(), indices.end(), std::size_t{0});
        for (const auto& patch : patches_) indices.push_back(patch.first);
        return indices;
    }

    T& edit(std::size_t index) {
        T& item = (*base_)[index];
        return is_whole_ ? item : patches_.try_emplace(index, item).first->second;
    }

    void reserve(std::size_t count) { base_->reserve(count); }
    T& push_back(T item) { return base_->emplace_back(std::move(item)); }

private:
    std::shared_ptr<std::vector<T>> base_ = std::make_shared<std::vector<T>>();
    std::map<std::size_t, T> patches_;
    bool is_whole_ = true;
};

}  // namespace shapekit
