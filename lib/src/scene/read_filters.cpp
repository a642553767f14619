#include <fmt/core.h>

#include "base/limits.h"
#include "base/words.h"
#include "scene/keys.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

constexpr std::int64_t greatest_id = 0xffff'ffff;

/// Counts a table's bits against `budget`, in bytes. Reports the first table that passes it.
bool afford(DocumentReader& reader, Node node, double bytes, double& budget) {
    if (budget < 0) return false;
    budget -= bytes;
    if (budget >= 0) return true;
    reader.report(Rule::limit, node, "the filter tables pass the limit of 256 MiB",
                  "N sub-groups take N(N-1)/2 bits");
    return false;
}

std::optional<GroupFilterTable> restore_table(SceneReading& reading, Node path, double& budget) {
    const References::File* file = reading.file(path);
    if (file == nullptr) return std::nullopt;
    const auto bytes = static_cast<double>(file->bytes->size());
    if (!afford(reading.reader, path, bytes, budget)) return std::nullopt;
    Result<GroupFilterTable> table = GroupFilterTable::restore(*file->bytes);
    if (table) return *std::move(table);
    reading.reader.report(Rule::corrupt, path,
                          fmt::format("in {}, {}", quote(path.text()), table.error().message));
    return std::nullopt;
}

std::optional<GroupFilterTable> create_table(DocumentReader& reader, Node size, double& budget) {
    constexpr auto most = GroupFilterTable::max_sub_groups;
    if (number_in(size).value_or(0) > most) {
        reader.report(Rule::limit, size, fmt::format("a table has a limit of {} sub-groups", most));
        return std::nullopt;
    }
    const auto count = reader.integer(size, 0, most);
    if (!count || !afford(reader, size, static_cast<double>(*count * (*count - 1)) / 16, budget)) {
        return std::nullopt;
    }
    return *GroupFilterTable::create(static_cast<std::uint32_t>(*count));
}

void disable_pairs(DocumentReader& reader, Node pairs, std::optional<GroupFilterTable>& table) {
    if (!reader.list(pairs)) return;
    if (pairs.item(0).is_scalar()) {
        reader.expected(pairs, "a list of pairs", "write [[0, 1], [1, 2]]");
        return;
    }
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const Node pair = pairs.item(i);
        if (!reader.tuple(pair, 2, "pairs of sub-groups, such as [0, 1]")) continue;
        const auto first = reader.integer(pair.item(0), 0, greatest_id);
        const auto second = reader.integer(pair.item(1), 0, greatest_id);
        if (!first || !second || !table) continue;
        const Result<void> done =
            table->disable(static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*second));
        if (!done) reader.report(Rule::bad_value, pair, done.error().message);
    }
}

std::shared_ptr<const GroupFilterTable> read_table(SceneReading& reading, Node node,
                                                   double& budget) {
    DocumentReader& reader = reading.reader;
    if (!reader.map(node, scene_keys::table)) return nullptr;
    reading.one_of(node, "sub_groups", "file");
    std::optional<GroupFilterTable> table;
    if (node["file"] || (!node["sub_groups"] && reader.is_in_doubt(node, "file"))) {
        table = restore_table(reading, node["file"], budget);
    } else {
        table = create_table(reader, reader.required(node, "sub_groups"), budget);
    }
    disable_pairs(reader, node["disabled"], table);
    return table ? std::make_shared<GroupFilterTable>(std::move(*table)) : nullptr;
}

}  // namespace

void read_filter_tables(SceneReading& reading) {
    const Node tables = reading.root["filters"];
    const bool is_map = reading.reader.map(tables);
    reading.tables.in_doubt =
        (tables && !is_map) || reading.reader.is_in_doubt(reading.root, "filters");
    auto budget = static_cast<double>(limits::file_bytes);
    for (std::size_t i = 0; is_map && i < tables.size(); ++i) {
        reading.tables.add(tables.key(i).text(), read_table(reading, tables.item(i), budget));
    }
}

std::optional<GroupMask> read_groups(DocumentReader& reader, Node groups) {
    if (!groups) return std::nullopt;
    if (equal_ignoring_case(groups.text(), "all")) return all_groups;
    if (equal_ignoring_case(groups.text(), "none")) return GroupMask{0};
    if (!groups.is_list()) {
        reader.expected(groups, "a list of groups from 1 to 16, or all",
                        "list the groups, as in [1, 3], and not their bits");
        return std::nullopt;
    }
    GroupMask mask = 0;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const auto group = reader.integer(groups.item(i), 1, 16);
        if (group) mask |= group_mask(static_cast<int>(*group));
    }
    return mask;
}

Filter read_filter(SceneReading& reading, Node owner, std::optional<Filter> of_level) {
    DocumentReader& reader = reading.reader;
    Filter filter = std::move(of_level).value_or(
        Filter{.collides_with = static_cast<GroupMask>(group_mask(1) | reading.level_groups)});
    filter.belongs_to = read_groups(reader, owner["belongs_to"]).value_or(filter.belongs_to);
    filter.collides_with =
        read_groups(reader, owner["collides_with"]).value_or(filter.collides_with);
    const Node node = owner["filter"];
    if (!reader.map(node, scene_keys::filter)) return filter;

    filter = {filter.belongs_to, filter.collides_with};
    if (const auto* table = reading.find(reading.tables, node["table"], "filter table")) {
        filter.table = *table;
    }
    // The greatest number is Jolt's way to write "no group".
    const auto group = reader.integer(node["group_id"], 0, greatest_id).value_or(greatest_id);
    if (group != greatest_id) filter.group_id = static_cast<std::uint32_t>(group);
    const Node sub_group = node["sub_group"];
    filter.sub_group =
        static_cast<std::uint32_t>(reader.integer(sub_group, 0, greatest_id).value_or(0));
    if (!filter.table) return filter;
    if (const Result<void> valid = filter.table->check(filter); !valid) {
        reader.report(Rule::bad_value, sub_group ? sub_group : node, valid.error().message);
        filter.table = nullptr;
    }
    return filter;
}

}  // namespace shapekit
