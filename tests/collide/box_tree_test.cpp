#include "collide/box_tree.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "support/catch.h"

namespace shapekit::test {
namespace {

using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// Mostly small boxes, with some huge, some far away, some equal and some empty.
std::vector<Aabb> random_boxes(std::size_t count, std::uint32_t seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::uint32_t limit) { return static_cast<float>(random() % limit); };
    std::vector<Aabb> boxes(count);
    for (std::size_t i = 0; i < count; ++i) {
        const float x = below(60) + (i % 41 == 0 ? 1e7f : 0);
        const float y = below(60);
        const std::uint32_t size = i % 23 == 0 ? 50 : 4;
        if (i % 17 != 5) boxes[i] = {x, y, x + below(size), y + below(size)};
        if (i % 13 == 7) boxes[i] = {3, 3, 4, 4};
    }
    return boxes;
}

Pairs by_testing_all(const std::vector<Aabb>& boxes) {
    Pairs pairs;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        for (std::uint32_t j = i + 1; j < boxes.size(); ++j) {
            const Aabb& a = boxes[i];
            const Aabb& b = boxes[j];
            if (a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_y <= b.max_y &&
                b.min_y <= a.max_y)
                pairs.emplace_back(i, j);
        }
    }
    return pairs;
}

Pairs sorted(const std::vector<IndexPair>& hits) {
    Pairs pairs;
    for (const auto [a, b] : hits) {
        if (a < b) pairs.emplace_back(a, b);
    }
    std::ranges::sort(pairs);
    return pairs;
}

}  // namespace

TEST_CASE("the tree finds what testing every pair finds", "[box_tree]") {
    const std::vector<Aabb> boxes = random_boxes(GENERATE(0, 1, 8, 9, 64, 65, 700), 1);
    BoxTree tree;
    tree.build(boxes);
    std::vector<IndexPair> hits;
    tree.query(boxes, tree.items(), hits);
    CHECK(sorted(hits) == by_testing_all(boxes));
}

TEST_CASE("a refitted tree answers for the new boxes", "[box_tree]") {
    const std::vector<Aabb> boxes = random_boxes(300, 3);
    std::vector<std::uint32_t> all(boxes.size());
    std::iota(all.begin(), all.end(), 0U);
    BoxTree tree(std::min(GENERATE(Isa::scalar, Isa::sse4, Isa::avx2), best_isa()));
    tree.build(random_boxes(boxes.size(), 2));
    tree.refit(boxes, all);

    std::vector<IndexPair> together;
    tree.query(boxes, all, together);
    CHECK(sorted(together) == by_testing_all(boxes));

    std::vector<IndexPair> singly;
    for (const std::uint32_t probe : all) {
        std::vector<std::uint32_t> items;
        tree.query(boxes[probe], items);
        for (const std::uint32_t item : items) singly.push_back({probe, item});
    }
    CHECK(sorted(singly) == by_testing_all(boxes));
}

TEST_CASE("single-precision bounds contain the exact ones", "[box_tree]") {
    const double x = GENERATE(0.1, -0.1, 100000.001, 1e9 + 1, 1e-50);
    const Aabb box = aabb_around({{x, x}, {x, x}});
    CHECK(box.min_x <= x);
    CHECK(box.max_y >= x);
}

}  // namespace shapekit::test
