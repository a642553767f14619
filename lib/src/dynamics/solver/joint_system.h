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

/// The entries of J M^-1 J' below its diagonal, with 0 where eliminating will fill it.
HWY_INLINE void set_entries(const Elimination& plan, const MovingBody* bodies,
                            const WideEquation* equations, Wide* entries) {
    for (std::size_t i = 0; i < plan.entry_rows.size(); ++i) entries[i] = 0.0f;
    for (const Elimination::Term& term : plan.terms) {
        const WideEquation& one = equations[term.equations[0]];
        const WideEquation& other = equations[term.equations[1]];
        const MovingBody& body = bodies[term.body];
        const Wide share =
            body.inverse_mass * dot(one.direction, other.direction) +
            body.inverse_inertia * one.arms[term.sides[0]] * other.arms[term.sides[1]];
        entries[term.entry] += term.sides[0] == term.sides[1] ? share : -share;
    }
}

/// Factors the system and replaces each residual with its solution. An equation whose softness is
/// 0 is left out, and gets 0.
HWY_INLINE void eliminate(const Elimination& plan, WideEquation* equations, Wide* entries) {
    const std::uint32_t* const rows = plan.entry_rows.data();
    const std::uint32_t* update = plan.updates.data();
    const std::size_t count = plan.equations.size();
    std::uint32_t entry = 0;
    for (std::size_t column = 0; column < count; ++column) {
        WideEquation& e = equations[column];
        // In exact arithmetic a pivot is at least the softness.
        const Wide inverse = only(e.softness > 0.0f, 1.0f / max(e.pivot, e.softness));
        const Wide residual = e.residual;
        e.residual = residual * inverse;
        for (const std::uint32_t last = plan.equations[column].last_entry; entry < last; ++entry) {
            const Wide factor = entries[entry] * inverse;
            equations[rows[entry]].pivot -= factor * entries[entry];
            equations[rows[entry]].residual -= factor * residual;
            for (std::uint32_t other = entry + 1; other < last; ++other)
                entries[*update++] -= factor * entries[other];
            entries[entry] = factor;
        }
    }
    for (std::size_t column = count; column-- > 0;) {
        Wide x = equations[column].residual;
        const std::uint32_t first = column == 0 ? 0 : plan.equations[column - 1].last_entry;
        for (; entry > first; --entry)
            x -= entries[entry - 1] * equations[rows[entry - 1]].residual;
        equations[column].residual = x;
    }
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
