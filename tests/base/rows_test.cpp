#include "base/rows.h"

#include <list>
#include <random>
#include <set>

#include "support/catch.h"

namespace shapekit::test {
namespace {

/// Counts how often it, or a copy of it, is copied.
struct CountedRow {
    int* copies = nullptr;

    CountedRow() = default;
    explicit CountedRow(int* counter) : copies(counter) {}
    CountedRow(const CountedRow& other) { *this = other; }
    CountedRow(CountedRow&&) = default;
    CountedRow& operator=(CountedRow&&) = default;
    CountedRow& operator=(const CountedRow& other) {  // NOLINT(bugprone-unhandled-self-assignment)
        copies = other.copies;
        if (copies != nullptr) ++*copies;
        return *this;
    }
};

}  // namespace

TEST_CASE("a set of runs holds what a plain set does", "[rows]") {
    std::mt19937 random(1);
    IndexSet runs;
    std::set<std::size_t> plain;
    for (int i = 0; i < 1000; ++i) {
        const std::size_t index = random() % 24;
        if (random() % 2 == 0) {
            runs.insert(index);
            plain.insert(index);
        } else {
            runs.erase(index);
            plain.erase(index);
        }
        IndexSet in_order;
        for (const std::size_t one : plain) in_order.insert(one);
        REQUIRE((runs == in_order && runs.size() == plain.size()));
    }
}

TEST_CASE("rows come back from any copy, into any array", "[rows]") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    std::array<MovingRows<std::size_t>, 2> arrays;
    std::array<std::vector<std::size_t>, 2> models;
    std::list<std::pair<MovingRows<std::size_t>, std::vector<std::size_t>>> copies;
    const auto moves = [](std::size_t row) { return row % 7 < 2; };
    for (int round = 0; round < 400; ++round) {
        const std::size_t which = random() % 2;
        for (auto changes = random() % 30; changes > 0; --changes) {
            std::vector<std::size_t>& model = models[which];
            const std::size_t row = std::min<std::size_t>(random() % 300, model.size());
            if (row == model.size()) arrays[which].put(row, moves(row), model.emplace_back());
            (moves(row) ? arrays[which][row] : arrays[which].edit(row)) = model[row] = random();
        }
        copies.emplace_back(arrays[which], models[which]);
        if (random() % 3 != 0) continue;
        const auto& [saved, model] =
            *std::next(copies.begin(), static_cast<int>(random() % copies.size()));
        arrays[which] = saved;
        models[which] = model;
        REQUIRE(std::ranges::equal(arrays[which].all(), model));
    }
}

TEST_CASE("saving and restoring rows copies only those that move or have changed", "[rows]") {
    int copies = 0;
    MovingRows<CountedRow> rows;
    for (std::size_t row = 0; row < 10'000; ++row)
        rows.put(row, row % 1000 == 0, CountedRow(&copies));
    const MovingRows<CountedRow> first = rows;
    rows.edit(5);
    copies = 0;
    const MovingRows<CountedRow> second = rows;
    CHECK(copies == 11);
    rows = second;
    CHECK(copies == 22);
    rows = first;
    CHECK(copies <= 22 + 21);
}

}  // namespace shapekit::test
