#pragma once

#include <map>
#include <vector>

#include "dynamics/solver/effort.h"

namespace shapekit {

/// The indices from `first` up to, but without, `last`.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    std::uint32_t size() const { return last - first; }
    auto of(const auto& items) const { return std::span(items).subspan(first, size()); }
};

/// The order in which the solver takes constraints: by group, part, colour and kind, in rows of one
/// constraint a lane. How islands fall into groups, bodies into parts and constraints into rows
/// changes the speed and never a result.
class Schedule {
public:
    /// A group numbers its bodies from 0, in blocks that fill a cache line. Number 0 stands for
    /// everything that does not move, and each part has a block of its own for writing to nowhere.
    static constexpr std::uint32_t block = 4;

    /// Islands of one refinement, to be taken through a whole step while they are in cache.
    struct Group {
        int refinement = 1;
        Isa isa = Isa::scalar;
        std::uint32_t lanes = 1;
        std::uint32_t colors = 0;
        std::uint32_t constraint_count = 0;
        std::uint32_t body_count = 0;
        std::uint32_t first_body = 0;  ///< The number of the first of its own.
        std::uint32_t first_slot = 0;  ///< In `slots`.
        std::uint32_t first_lane = 0;  ///< In `lane_index` and the lists beside it.
        std::uint32_t first_bucket = 0;
        std::uint32_t parts = 1;  ///< One, unless the group is too large to leave to one thread.
        Range rows;
        std::uint32_t joint_count = 0;
        std::uint32_t block_count = 0;
        Range joint_rows;
        std::vector<Slot> kinematics;  ///< Those that it touches, numbered after its own bodies.

        std::uint32_t numbers() const;  ///< How many there are, in whole blocks.
    };

    struct Row {
        std::uint8_t filled;  ///< The lanes beyond these repeat the last.
        ConstraintKind kind;
        bool has_twin;  ///< Whether the next is of the same part, colour and kind.
    };

    /// Like blocks of joints, one a lane.
    struct JointRow {
        const Elimination* plan;
        std::uint32_t color;
        std::uint32_t
            first_joint;           ///< In `lane_joint`, which has each of the plan's in every lane.
        std::uint32_t first_body;  ///< Likewise in `lane_slot` and `lane_body`.
    };

    void build(const Context& context, const Islands& islands, std::span<const Effort> efforts,
               std::uint32_t threads);

    /// The numbers of the bodies that one thread keeps in its cache.
    static Range bodies_of(const Group& group, std::uint32_t part);

    /// That part's rows of the colour that comes at `turn`. They may be none.
    Range rows_of(const Group& group, std::uint32_t part, std::uint32_t turn) const;

    /// The number of a body that the group's joints act on, times the size of a `Twist`.
    std::uint32_t offset_of(const Group& group, Slot slot) const {
        const std::uint32_t number =
            number_[slot] != kinematic ? number_[slot] : copies_.at({group.first_slot, slot});
        return number * static_cast<std::uint32_t>(sizeof(Twist));
    }

    std::vector<Group> groups;
    std::vector<Slot> slots;
    std::vector<Row> rows;
    std::vector<JointRow> joint_rows;  ///< By group and colour.

    // By lane.
    std::vector<std::uint32_t> lane_index;  ///< `Constraint::index`.
    std::vector<std::uint32_t> lane_a;      ///< The body's number, times the size of a `Twist`.
    std::vector<std::uint32_t> lane_b;

    // By lane of the rows of joints. The lanes beyond a row's last block repeat it.
    std::vector<JointIndex> lane_joint;
    std::vector<Slot> lane_slot;
    std::vector<std::uint32_t> lane_body;  ///< As in `lane_a`.

    std::vector<std::uint32_t> lane_of;  ///< By constraint.

private:
    /// The number of a kinematic body, which has another in each group.
    static constexpr std::uint32_t kinematic = 0xffff'ffff;

    /// The constraints of one part, colour and kind.
    struct Bucket {
        std::uint32_t count = 0;
        std::uint32_t first_row = 0;
        std::uint32_t next_lane = 0;
    };

    void gather_islands(const Islands& islands, std::span<const Effort> efforts);
    void cut_parts(Isa isa, std::uint32_t threads);
    void number_bodies(const Bodies& bodies, const Islands& islands);
    void count_buckets(const Islands& islands);
    void lay_out_rows();
    void fill_lanes(const Islands& islands);
    void lay_out_joint_rows(const Islands& islands);
    void add_joint_row(const Group& group, std::span<const JointBlock* const> like);
    std::uint32_t number_kinematic(Group& group, Slot slot);

    std::vector<std::uint32_t> group_of_;    ///< By island.
    std::vector<std::uint32_t> number_;      ///< By slot: in its group, or else 0.
    std::vector<Bucket> buckets_;            ///< With one more after each group's.
    std::vector<const JointBlock*> blocks_;  ///< By group.

    /// The numbers of kinematic bodies, by a group's `first_slot` and their own.
    std::map<std::pair<std::uint32_t, Slot>, std::uint32_t> copies_;
};

}  // namespace shapekit
