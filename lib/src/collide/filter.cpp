#include <shapekit/filter.h>

#include <fmt/core.h>

#include <algorithm>

namespace shapekit {
namespace {

// The saved form: this tag, the number of sub-groups, the number of bytes, and those bytes.
constexpr std::string_view saved_tag{"\x18\x66\x5c\x4c"};
constexpr std::size_t header_size = 12;

constexpr std::size_t pairs_among(std::size_t count) { return count * (count - 1) / 2; }
constexpr std::size_t bytes_for(std::size_t count) { return (pairs_among(count) + 7) / 8; }

constexpr std::size_t bit_of(std::uint32_t first, std::uint32_t second) {
    return pairs_among(std::max(first, second)) + std::min(first, second);
}

bool read_bit(std::string_view bits, std::size_t bit) {
    return ((static_cast<unsigned char>(bits[bit / 8]) >> (bit % 8)) & 1U) != 0;
}

void write_bit(std::string& bits, std::size_t bit, bool value) {
    const unsigned mask = 1U << (bit % 8);
    const auto byte = static_cast<unsigned char>(bits[bit / 8]);
    bits[bit / 8] = static_cast<char>(value ? byte | mask : byte & ~mask);
}

std::uint32_t read_number(std::string_view bytes) {
    std::uint32_t number = 0;
    for (std::size_t i = 0; i < 4; ++i)
        number |= std::uint32_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    return number;
}

void append_number(std::string& bytes, std::size_t number) {
    for (std::size_t i = 0; i < 4; ++i) bytes += static_cast<char>((number >> (8 * i)) & 0xffU);
}

Result<void> check_sub_group(std::uint32_t sub_group, std::uint32_t count) {
    if (sub_group < count) return {};
    const std::string range =
        count == 0 ? "none" : fmt::format("{}, from 0 to {}", count, count - 1);
    return Error{Errc::invalid_argument,
                 fmt::format("sub-group {} is out of range: the table has {}", sub_group, range)};
}

Result<void> check_pair(std::uint32_t first, std::uint32_t second, std::uint32_t count) {
    if (auto valid = check_sub_group(std::max(first, second), count); !valid) return valid;
    if (first != second) return {};
    return Error{Errc::invalid_argument,
                 fmt::format("the pair ({0}, {0}) names one sub-group twice, and a sub-group never "
                             "collides with itself",
                             first)};
}

/// What is wrong with a saved table, or nothing.
std::string fault_of(std::string_view bytes) {
    if (!saved_tag.starts_with(bytes.substr(0, saved_tag.size())))
        return "this is not a saved group filter table: it does not start with 18 66 5c 4c";
    if (bytes.size() < header_size)
        return fmt::format(
            "the saved table is cut short: {} bytes, where its header alone takes {}", bytes.size(),
            header_size);
    const std::uint32_t count = read_number(bytes.substr(4));
    if (count > GroupFilterTable::max_sub_groups)
        return fmt::format("the saved table claims {} sub-groups; the limit is {}", count,
                           GroupFilterTable::max_sub_groups);
    const std::size_t needed = bytes_for(count);
    if (const std::uint32_t claimed = read_number(bytes.substr(8)); claimed != needed)
        return fmt::format("the saved table claims {} bytes of bits, but {} sub-groups take {}",
                           claimed, count, needed);
    if (bytes.size() == header_size + needed) return {};
    return fmt::format("the saved table is {}: {} bytes, where {} sub-groups take {}",
                       bytes.size() < header_size + needed ? "cut short" : "too long", bytes.size(),
                       count, header_size + needed);
}

}  // namespace

bool can_collide(const Filter& a, const Filter& b) {
    if ((a.collides_with & b.belongs_to) == 0 || (b.collides_with & a.belongs_to) == 0)
        return false;
    if (a.table && !a.table->can_collide(a, b)) return false;
    return !b.table || b.table->can_collide(b, a);
}

GroupFilter::~GroupFilter() = default;

Result<void> GroupFilter::check(const Filter& /*own*/) const { return {}; }

GroupFilterTable::GroupFilterTable(std::uint32_t sub_groups, std::string bits)
    : sub_groups_(sub_groups), bits_(std::move(bits)) {
    for (std::size_t spare = pairs_among(sub_groups); spare < 8 * bits_.size(); ++spare)
        write_bit(bits_, spare, true);
}

Result<GroupFilterTable> GroupFilterTable::create(std::uint32_t sub_groups) {
    if (sub_groups > max_sub_groups)
        return Error{
            Errc::invalid_argument,
            fmt::format("a table of {} sub-groups; the limit is {}", sub_groups, max_sub_groups)};
    return GroupFilterTable(sub_groups, std::string(bytes_for(sub_groups), '\xff'));
}

Result<GroupFilterTable> GroupFilterTable::restore(std::string_view bytes) {
    if (std::string fault = fault_of(bytes); !fault.empty())
        return Error{Errc::invalid_input, std::move(fault)};
    return GroupFilterTable(read_number(bytes.substr(4)), std::string(bytes.substr(header_size)));
}

std::string GroupFilterTable::save() const {
    std::string bytes(saved_tag);
    append_number(bytes, sub_groups_);
    append_number(bytes, bits_.size());
    return bytes + bits_;
}

Result<void> GroupFilterTable::disable(std::uint32_t first, std::uint32_t second) {
    return set(first, second, false);
}

Result<void> GroupFilterTable::enable(std::uint32_t first, std::uint32_t second) {
    return set(first, second, true);
}

Result<void> GroupFilterTable::set(std::uint32_t first, std::uint32_t second, bool enabled) {
    auto valid = check_pair(first, second, sub_groups_);
    if (valid) write_bit(bits_, bit_of(first, second), enabled);
    return valid;
}

Result<bool> GroupFilterTable::is_enabled(std::uint32_t first, std::uint32_t second) const {
    if (auto valid = check_pair(first, second, sub_groups_); !valid) return valid.error();
    return read_bit(bits_, bit_of(first, second));
}

bool GroupFilterTable::can_collide(const Filter& own, const Filter& other) const {
    if (!own.group_id || own.group_id != other.group_id) return true;
    if (own.table != other.table || own.sub_group == other.sub_group) return false;
    // A sub-group that `check` would refuse has no bit to disable it.
    if (std::max(own.sub_group, other.sub_group) >= sub_groups_) return true;
    return read_bit(bits_, bit_of(own.sub_group, other.sub_group));
}

Result<void> GroupFilterTable::check(const Filter& own) const {
    return check_sub_group(own.sub_group, sub_groups_);
}

}  // namespace shapekit
