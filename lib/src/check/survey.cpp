#include "check/survey.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "base/platform_files.h"
#include "check/screen.h"

namespace shapekit {
namespace {

/// A set of digests that may say yes wrongly, and is small enough to stay in the cache.
class Sieve {
public:
    explicit Sieve(std::size_t members) : words_(std::bit_ceil(members / 8 + 1)) {}

    bool may_have(std::uint64_t digest) const {
        return (words_[word(digest)] & bits(digest)) == bits(digest);
    }
    void add(std::uint64_t digest) { words_[word(digest)] |= bits(digest); }

private:
    std::size_t word(std::uint64_t digest) const { return (digest >> 24U) & (words_.size() - 1); }
    static std::uint64_t bits(std::uint64_t digest) {
        const auto bit = [&](unsigned shift) {
            return std::uint64_t{1} << (digest >> shift & 63U);
        };
        return bit(0) | bit(6) | bit(12) | bit(18);
    }

    std::vector<std::uint64_t> words_;
};

template <class Item>
void move_to_end(std::vector<Item>& all, std::vector<Item> more, std::size_t total) {
    if (more.empty()) return;
    if (all.capacity() < total) {
        std::vector<Item> first = std::exchange(all, {});
        all.reserve(total);
        platform::expect_to_fill(all.data(), total * sizeof(Item));
        std::ranges::move(first, std::back_inserter(all));
    }
    std::ranges::move(more, std::back_inserter(all));
}

}  // namespace

void Survey::reserve(std::size_t shapes, bool with_extents) {
    if (with_extents) extents_.reserve(shapes);
    if (keep_ == Keep::shapes) shapes_.reserve(shapes);
    if (keep_ == Keep::pieces) {
        pieces_.reserve(shapes);
    } else {
        digests_.reserve(shapes);
    }
}

void Survey::add(ShapeView shape, Extent extent, std::uint64_t salt) {
    if (!is_plainly_sound(shape, standard_)) {
        suspects_.push_back({size(), shape.kind, shape.numbers.size()});
        suspect_numbers_.insert(suspect_numbers_.end(), shape.numbers.begin(), shape.numbers.end());
    }
    ++size_;
    if (extent.end != 0) extents_.push_back(extent);
    if (keep_ == Keep::shapes) shapes_.push_back(to_shape(shape));
    if (keep_ == Keep::pieces) {
        pieces_.push_back(to_piece(shape));
    } else {
        digests_.push_back(digest(shape) ^ salt);
    }
}

void Survey::take_kept(Survey& next, std::size_t total) {
    move_to_end(shapes_, std::exchange(next.shapes_, {}), total);
    move_to_end(pieces_, std::exchange(next.pieces_, {}), total);
}

void Survey::flag(std::size_t first, std::vector<Flagged>& flagged) const {
    std::span<const double> numbers = suspect_numbers_;
    for (const Suspect& suspect : suspects_) {
        const ShapeView shape{suspect.kind, numbers.first(suspect.count)};
        numbers = numbers.subspan(suspect.count);
        std::vector<Fault> faults = examine(shape, standard_);
        if (faults.empty()) continue;
        flagged.push_back(
            {first + suspect.shape, extent(suspect.shape), std::move(faults), to_shape(shape)});
    }
}

std::vector<Copy> find_copies(std::span<const Survey> runs) {
    std::size_t count = 0;
    for (const Survey& run : runs) count += run.size();
    if (count < 2) return {};

    Sieve seen(count);
    std::vector<std::uint64_t> seen_twice;
    for (const Survey& run : runs) {
        for (const std::uint64_t digest : run.digests()) {
            if (seen.may_have(digest)) seen_twice.push_back(digest);
            seen.add(digest);
        }
    }
    if (seen_twice.empty()) return {};
    Sieve doubtful(8 * std::min(seen_twice.size(), count / 8 + 1));
    for (const std::uint64_t digest : seen_twice) doubtful.add(digest);

    std::vector<Copy> copies;
    std::unordered_map<std::uint64_t, std::size_t> firsts;
    std::size_t shape = 0;
    for (const Survey& run : runs) {
        for (const std::uint64_t digest : run.digests()) {
            if (doubtful.may_have(digest)) {
                const auto [first, is_new] = firsts.try_emplace(digest, shape);
                if (!is_new) copies.push_back({shape, first->second});
            }
            ++shape;
        }
    }
    return copies;
}

}  // namespace shapekit
