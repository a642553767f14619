// Carries out an `Elimination`, for one block a lane. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_JOINT_SYSTEM_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_JOINT_SYSTEM_H
#undef SHAPEKIT_DYNAMICS_JOINT_SYSTEM_H
#else
#define SHAPEKIT_DYNAMICS_JOINT_SYSTEM_H
#endif

#include "dynamics/joints/elimination.h"
#include "dynamics/solver/joint_constraint.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// A double in each lane. Compilers make vector code of these loops.
struct Precise {
    std::array<double, width> lanes;

    Precise() = default;
    HWY_INLINE Precise(const Wide& value) {
        std::array<float, width> narrow;
        store(value, narrow.data());
        for (std::size_t i = 0; i < width; ++i) lanes[i] = narrow[i];
    }

    explicit HWY_INLINE operator Wide() const {
        std::array<float, width> narrow;
        for (std::size_t i = 0; i < width; ++i) narrow[i] = static_cast<float>(lanes[i]);
        return load(narrow.data());
    }
};

HWY_INLINE Precise operator+(Precise a, const Precise& b) {
    for (std::size_t i = 0; i < width; ++i) a.lanes[i] += b.lanes[i];
    return a;
}

HWY_INLINE Precise operator-(Precise a, const Precise& b) {
    for (std::size_t i = 0; i < width; ++i) a.lanes[i] -= b.lanes[i];
    return a;
}

HWY_INLINE Precise operator*(Precise a, const Precise& b) {
    for (std::size_t i = 0; i < width; ++i) a.lanes[i] *= b.lanes[i];
    return a;
}

HWY_INLINE Precise inverse_of(Precise pivot, Wide least) {
    const Precise floor = least;
    for (std::size_t i = 0; i < width; ++i) {
        const double inverse =
            1 / (pivot.lanes[i] > floor.lanes[i] ? pivot.lanes[i] : floor.lanes[i]);
        pivot.lanes[i] = floor.lanes[i] > 0 ? inverse : 0;
    }
    return pivot;
}

/// In exact arithmetic a pivot is at least its softness. One with none is left out.
HWY_INLINE Wide inverse_of(Wide pivot, Wide least) {
    return only(least > 0.0f, 1.0f / max(pivot, least));
}

/// The system of a block, in `Wide` or in `Precise` numbers.
template <class Number>
class JointSystem {
public:
    /// Replaces each equation's residual with its solution, which is 0 if it has no softness.
    HWY_INLINE void solve(const Elimination& plan, const MovingBody* bodies,
                          WideEquation* equations) {
        if (rows_.size() < plan.equations.size()) rows_.resize(plan.equations.size());
        if (entries_.size() < plan.entry_rows.size()) entries_.resize(plan.entry_rows.size());
        assemble(plan, bodies, equations);
        factor(plan, equations);
        substitute(plan, equations);
    }

private:
    struct Row {
        Number pivot;
        Number value;
    };

    /// What a body adds to J M^-1 J' for two of its equations.
    static HWY_INLINE Number share(const MovingBody& body, const WideEquation& one, Wide one_arm,
                                   const WideEquation& other, Wide other_arm) {
        const Number along = Number(one.direction.x) * Number(other.direction.x) +
                             Number(one.direction.y) * Number(other.direction.y);
        return Number(body.inverse_mass) * along +
               Number(body.inverse_inertia) * Number(one_arm) * Number(other_arm);
    }

    HWY_INLINE void assemble(const Elimination& plan, const MovingBody* bodies,
                             const WideEquation* equations) {
        Number* const entries = entries_.data();
        for (std::size_t i = 0; i < plan.equations.size(); ++i) {
            const WideEquation& e = equations[i];
            rows_[i] = {e.response + e.softness, e.residual};
            if constexpr (std::is_same_v<Number, Precise>) {
                rows_[i].pivot = share(bodies[plan.equations[i].a], e, e.arms[0], e, e.arms[0]) +
                                 share(bodies[plan.equations[i].b], e, e.arms[1], e, e.arms[1]) +
                                 Number(e.softness);
            }
        }
        const Number zero = Wide(0.0f);
        for (std::size_t i = 0; i < plan.entry_rows.size(); ++i) entries[i] = zero;
        for (const Elimination::Term& term : plan.terms) {
            const WideEquation& one = equations[term.equations[0]];
            const WideEquation& other = equations[term.equations[1]];
            const Number part = share(bodies[term.body], one, one.arms[term.sides[0]], other,
                                      other.arms[term.sides[1]]);
            Number& entry = entries[term.entry];
            entry = term.sides[0] == term.sides[1] ? entry + part : entry - part;
        }
    }

    /// Leaves L in the entries, and D^-1 L^-1 b in the values.
    HWY_INLINE void factor(const Elimination& plan, const WideEquation* equations) {
        Number* const entries = entries_.data();
        Row* const rows = rows_.data();
        const std::uint32_t* update = plan.updates.data();
        std::uint32_t entry = 0;
        for (std::size_t column = 0; column < plan.equations.size(); ++column) {
            const Number inverse = inverse_of(rows[column].pivot, equations[column].softness);
            const Number value = rows[column].value;
            rows[column].value = value * inverse;
            for (const auto last = plan.equations[column].last_entry; entry < last; ++entry) {
                const Number multiple = entries[entry] * inverse;
                Row& row = rows[plan.entry_rows[entry]];
                row = {row.pivot - multiple * entries[entry], row.value - multiple * value};
                for (std::uint32_t other = entry + 1; other < last; ++other, ++update)
                    entries[*update] = entries[*update] - multiple * entries[other];
                entries[entry] = multiple;
            }
        }
    }

    HWY_INLINE void substitute(const Elimination& plan, WideEquation* equations) {
        std::size_t entry = plan.entry_rows.size();
        for (std::size_t column = plan.equations.size(); column-- > 0;) {
            Number x = rows_[column].value;
            const std::uint32_t first = column == 0 ? 0 : plan.equations[column - 1].last_entry;
            for (; entry > first; --entry)
                x = x - entries_[entry - 1] * rows_[plan.entry_rows[entry - 1]].value;
            rows_[column].value = x;
            equations[column].residual = static_cast<Wide>(x);
        }
    }

    std::vector<Row> rows_;
    std::vector<Number> entries_;  ///< Below the diagonal.
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
