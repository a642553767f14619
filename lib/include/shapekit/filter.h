#pragma once

#include <shapekit/export.h>
#include <shapekit/result.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace shapekit {

/// A set of the sixteen groups, a bit each.
using GroupMask = std::uint16_t;

inline constexpr GroupMask all_groups = 0xffff;

/// The mask of one group: group n is bit n - 1. Throws `std::out_of_range` unless n is 1 to 16.
constexpr GroupMask group_mask(int n) {
    if (n < 1 || n > 16) throw std::out_of_range("groups are numbered from 1 to 16");
    return static_cast<GroupMask>(1U << (n - 1));
}

class GroupFilter;

/// What a body or a particle may collide with.
struct Filter {
    GroupMask belongs_to = group_mask(1);
    GroupMask collides_with = group_mask(1);
    std::shared_ptr<const GroupFilter> table;  ///< May be null, and is usually shared.
    std::optional<std::uint32_t> group_id;     ///< For the table: which ragdoll, say.
    std::uint32_t sub_group = 0;               ///< For the table: which limb of it.

    friend bool operator==(const Filter&, const Filter&) = default;
};

/// Whether each collides with a group that the other belongs to, and the table of each allows it.
[[nodiscard]] SHAPEKIT_API bool can_collide(const Filter& a, const Filter& b);

/// A rule of your own about which pairs collide. A world may ask it from several threads at once
/// and remembers its answers, so they must not change while a world uses it.
class SHAPEKIT_API GroupFilter {
public:
    virtual ~GroupFilter();

    /// `own.table` is this rule; `other.table` may be this, another or null.
    virtual bool can_collide(const Filter& own, const Filter& other) const = 0;

    /// Why the rule cannot judge `own`, if so. A world asks before it accepts a filter.
    virtual Result<void> check(const Filter& own) const;

protected:
    GroupFilter() = default;
    GroupFilter(const GroupFilter&) = default;
    GroupFilter& operator=(const GroupFilter&) = default;
};

/// A bit for each pair of sub-groups, with the rules and the saved form of Jolt Physics' class of
/// this name. Calls that take sub-groups fail with `Errc::invalid_argument` for one that is out of
/// range, and for a sub-group paired with itself.
class SHAPEKIT_API GroupFilterTable final : public GroupFilter {
public:
    static constexpr std::uint32_t max_sub_groups = 65536;

    /// Every pair starts enabled.
    [[nodiscard]] static Result<GroupFilterTable> create(std::uint32_t sub_groups);

    /// Reads what `save` gave. Fails with `Errc::invalid_input`, saying what is wrong.
    [[nodiscard]] static Result<GroupFilterTable> restore(std::string_view bytes);

    [[nodiscard]] std::string save() const;

    std::uint32_t sub_groups() const { return sub_groups_; }
    Result<void> disable(std::uint32_t first, std::uint32_t second);
    Result<void> enable(std::uint32_t first, std::uint32_t second);
    Result<bool> is_enabled(std::uint32_t first, std::uint32_t second) const;

    /// True unless both have the same `group_id`. Then true only for two different sub-groups of
    /// the same table whose pair is enabled.
    bool can_collide(const Filter& own, const Filter& other) const override;

    /// Fails if `own.sub_group` is out of range.
    Result<void> check(const Filter& own) const override;

private:
    GroupFilterTable(std::uint32_t sub_groups, std::string bits);
    Result<void> set(std::uint32_t first, std::uint32_t second, bool enabled);

    std::uint32_t sub_groups_;
    std::string bits_;
};

}  // namespace shapekit
