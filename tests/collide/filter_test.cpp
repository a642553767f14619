#include <shapekit/filter.h>

#include <map>
#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/folder.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

using nlohmann::json;

/// Tables and verdicts that Jolt Physics 5.5 printed.
json jolt_cases() { return json::parse(file_bytes(source_path("tests/cases/group-filter.json"))); }

GroupFilterTable table_of(const json& entry) {
    GroupFilterTable table = *GroupFilterTable::create(entry["sub_groups"]);
    for (const json& pair : entry["disabled"]) REQUIRE(table.disable(pair[0], pair[1]));
    return table;
}

std::string from_hex(const std::string& hex) {
    std::string bytes;
    for (std::size_t i = 0; i < hex.size(); i += 2)
        bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    return bytes;
}

template <class T>
bool fails_with(const Result<T>& result, std::string_view words) {
    return !result && result.error().message.find(words) != std::string::npos;
}

TEST_CASE("saved tables are Jolt's bytes, and load from them", "[filter]") {
    const json tables = jolt_cases()["tables"];
    REQUIRE(tables.size() == 7);
    for (const json& entry : tables) {
        const std::string bytes = from_hex(entry["bytes"]);
        CHECK(table_of(entry).save() == bytes);

        const GroupFilterTable restored = *GroupFilterTable::restore(bytes);
        REQUIRE(restored.sub_groups() == entry["sub_groups"]);
        json disabled = json::array();
        for (std::uint32_t i = 0; i < restored.sub_groups(); ++i) {
            for (std::uint32_t j = i + 1; j < restored.sub_groups(); ++j)
                if (!*restored.is_enabled(j, i)) disabled.push_back({i, j});
        }
        CHECK(disabled == entry["disabled"]);
    }
}

TEST_CASE("every verdict is Jolt's", "[filter]") {
    const json cases = jolt_cases();
    std::map<json, std::shared_ptr<const GroupFilter>> tables;
    for (const auto& [name, entry] : cases["filters"].items())
        tables[name] = std::make_shared<GroupFilterTable>(table_of(entry));
    const auto filter_of = [&](const json& body) {
        Filter filter{.table = tables[body[0]], .sub_group = body[2]};
        if (!body[1].is_null()) filter.group_id = body[1].get<std::uint32_t>();
        return filter;
    };
    REQUIRE(cases["pairs"].size() == 225);
    for (const json& pair : cases["pairs"]) {
        CAPTURE(pair.dump());
        CHECK(can_collide(filter_of(pair["a"]), filter_of(pair["b"])) == pair["collide"]);
    }
}

TEST_CASE("each must collide with a group that the other belongs to", "[filter]") {
    CHECK(group_mask(1) == 1);
    CHECK(group_mask(16) == 0x8000);
    CHECK_THROWS_AS(group_mask(0), std::out_of_range);
    CHECK_THROWS_AS(group_mask(17), std::out_of_range);

    const Filter ghost{group_mask(16), all_groups};
    CHECK(can_collide({}, {}));
    CHECK_FALSE(can_collide(ghost, {}));
    CHECK_FALSE(can_collide({}, ghost));
    CHECK(can_collide(ghost, {.collides_with = group_mask(16)}));
}

TEST_CASE("a rule of one's own is asked whichever of the two has it", "[filter]") {
    struct EvenOnly : GroupFilter {
        bool can_collide(const Filter& /*own*/, const Filter& other) const override {
            return other.sub_group % 2 == 0;
        }
    };
    const Filter picky{.table = std::make_shared<EvenOnly>()};
    CHECK(can_collide(picky, {.sub_group = 2}));
    CHECK_FALSE(can_collide(picky, {.sub_group = 3}));
    CHECK_FALSE(can_collide({.sub_group = 3}, picky));
    CHECK_FALSE(can_collide(picky, {.collides_with = 0, .sub_group = 2}));
}

TEST_CASE("a copy of a table is its own, and a pair can be enabled again", "[filter]") {
    GroupFilterTable table = *GroupFilterTable::create(4);
    REQUIRE(table.disable(3, 1));
    GroupFilterTable copy = table;
    REQUIRE(copy.enable(1, 3));
    CHECK_FALSE(*table.is_enabled(1, 3));
    CHECK(copy.save() == GroupFilterTable::create(4)->save());
}

TEST_CASE("a table refuses sub-groups that it has no bit for", "[filter]") {
    GroupFilterTable table = *GroupFilterTable::create(3);
    CHECK(fails_with(table.disable(0, 3), "sub-group 3 is out of range"));
    CHECK(fails_with(table.is_enabled(7, 0), "sub-group 7 is out of range"));
    CHECK(fails_with(table.check({.sub_group = 3}), "from 0 to 2"));
    CHECK(fails_with(table.enable(0, 0), "(0, 0)"));
    CHECK(fails_with(table.disable(2, 2), "(2, 2)"));
    CHECK(fails_with(GroupFilterTable::create(65537), "limit"));
    CHECK(table.save() == GroupFilterTable::create(3)->save());
}

TEST_CASE("a damaged saved table is refused", "[filter]") {
    const std::string bytes = GroupFilterTable::create(9)->save();
    for (std::size_t size = 0; size < bytes.size(); ++size)
        CHECK(fails_with(GroupFilterTable::restore(bytes.substr(0, size)), "cut short"));
    CHECK(fails_with(GroupFilterTable::restore(bytes + '\0'), "too long"));
    CHECK(fails_with(GroupFilterTable::restore("circle 1 0 0\n"), "not a saved"));

    const auto restore = [](const std::string& hex) {
        return GroupFilterTable::restore(from_hex("18665c4c" + hex));
    };
    CHECK(fails_with(restore("ffffffff01000000ff"), "claims 4294967295 sub-groups"));
    CHECK(fails_with(restore("0000010000f0ff0fff"), "cut short"));
    CHECK(fails_with(restore("0900000001000000ff"), "9 sub-groups take 5"));
}

}  // namespace
}  // namespace shapekit::test
