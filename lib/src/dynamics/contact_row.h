// The contact constraints of one pair a lane, and what a substep does to them. Included once an
// instruction set.

#if defined(SHAPEKIT_DYNAMICS_CONTACT_ROW_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_CONTACT_ROW_H
#undef SHAPEKIT_DYNAMICS_CONTACT_ROW_H
#else
#define SHAPEKIT_DYNAMICS_CONTACT_ROW_H
#endif

#include "base/gather.h"
#include "dynamics/pairs.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// The velocities, or the displacements, of both bodies.
struct Motions {
    Wide2 a;
    Wide turn_a;
    Wide2 b;
    Wide turn_b;
};

/// A value for each of the two contact points.
struct Both {
    Wide first;
    Wide second;
};

struct alignas(32) ContactRow {
    Offsets slot_a;
    Offsets slot_b;
    Wide2 normal;
    Wide inverse_mass_a;
    Wide inverse_inertia_a;
    Wide inverse_mass_b;
    Wide inverse_inertia_b;
    Both arm_a;
    Both arm_b;
    Wide height_a;
    Wide height_b;
    Both mass;      ///< The impulse that changes a point's speed by 1.
    Wide coupling;  ///< How much an impulse at one point speeds up the other.
    Both lead;      ///< The first row of the inverse of the two points' joint response.
    Wide friction_mass;
    Wide friction;
    Wide softness;
    Both first_gap;  ///< With pardoned overlap left out.
    Both impulse;
    Wide friction_impulse;
    Both total;  ///< Of the step's impulses so far, bounces apart.
    Wide friction_total;
    std::uint32_t dynamic_a;  ///< The lanes whose body a is written back.
    std::uint32_t dynamic_b;
    bool bouncy;
    bool eased;
    std::uint32_t struck;  ///< The lanes that took a blow in this step.
    Both pardon;           ///< What was left out of `first_gap`.
    Wide bounced;          ///< The impulse of this step's bounces.
    Wide last_total;
    Wide slop;

    HWY_INLINE Motions read(const Twist* twists) const {
        const Wide4 a = gather(twists, slot_a);
        const Wide4 b = gather(twists, slot_b);
        return {xy(a), a.z, xy(b), b.z};
    }

    HWY_INLINE void write(const Motions& m, Twist* twists, std::uint32_t lanes = all_lanes) const {
        scatter({m.a.x, m.a.y, m.turn_a, 0.0f}, twists, slot_a, dynamic_a & lanes);
        scatter({m.b.x, m.b.y, m.turn_b, 0.0f}, twists, slot_b, dynamic_b & lanes);
    }

    /// How fast, or how far, the bodies part at each point.
    HWY_INLINE Both parting(const Motions& m) const {
        const Wide straight = dot(normal, m.b - m.a);
        return {straight + (m.turn_b * arm_b.first - m.turn_a * arm_a.first),
                straight + (m.turn_b * arm_b.second - m.turn_a * arm_a.second)};
    }

    HWY_INLINE Wide sliding(const Motions& m) const {
        return cross(normal, m.b - m.a) + (m.turn_b * height_b - m.turn_a * height_a);
    }

    HWY_INLINE Both gaps_after(const Twist* shifts) const {
        const Both moved = parting(read(shifts));
        return {first_gap.first + moved.first, first_gap.second + moved.second};
    }

    HWY_INLINE void apply(Motions& m, Wide2 linear, Wide torque_a, Wide torque_b) const {
        m.a = m.a - inverse_mass_a * linear;
        m.b = m.b + inverse_mass_b * linear;
        m.turn_a -= inverse_inertia_a * torque_a;
        m.turn_b += inverse_inertia_b * torque_b;
    }

    HWY_INLINE void apply_normal(Motions& m, Both j) const {
        apply(m, (j.first + j.second) * normal, j.first * arm_a.first + j.second * arm_a.second,
              j.first * arm_b.first + j.second * arm_b.second);
    }

    HWY_INLINE void apply_friction(Motions& m, Wide j) const {
        apply(m, j * perpendicular(normal), j * height_a, j * height_b);
    }

    /// The impulses to add to `held` so that neither point's `error` (its speed above the least
    /// allowed) stays negative and neither total pulls. Guessing the first as if both pushed, then
    /// solving each against the other, gives the exact answer in every case, without a branch.
    HWY_INLINE Both balance(Both error, Both held) const {
        const Wide guess = min(lead.first * error.first + lead.second * error.second, held.first);
        const Wide second = min((error.second - coupling * guess) * mass.second, held.second);
        const Wide first = min((error.first - coupling * second) * mass.first, held.first);
        return {-first, -second};
    }

    HWY_INLINE void solve_friction(Motions& m) {
        const Wide limit = friction * (impulse.first + impulse.second);
        const Wide next = clamp(friction_impulse - sliding(m) * friction_mass, -limit, limit);
        apply_friction(m, next - friction_impulse);
        friction_impulse = next;
    }

    /// Each substep: closes gaps no further than to touching, and pushes overlaps apart.
    HWY_INLINE void push(Motions& m, Both gap, const Tuning& tuning) {
        const Both speed = parting(m);
        const Both change = balance({speed.first + allowance(gap.first, tuning),
                                     speed.second + allowance(gap.second, tuning)},
                                    impulse);
        const Both next{(impulse.first + change.first) * share(gap.first),
                        (impulse.second + change.second) * share(gap.second)};
        apply_normal(m, {next.first - impulse.first, next.second - impulse.second});
        impulse = next;
        total = {total.first + next.first, total.second + next.second};
    }

    /// After the last: takes back the speed that pushing gave, so that it adds no energy.
    HWY_INLINE void relax(Motions& m, Both gap, const Tuning& tuning) {
        const Both speed = parting(m);
        const Both change = balance({speed.first + leeway(gap.first, impulse.first, tuning),
                                     speed.second + leeway(gap.second, impulse.second, tuning)},
                                    impulse);
        apply_normal(m, change);
        impulse = {impulse.first + change.first, impulse.second + change.second};
        total = {total.first + change.first, total.second + change.second};
    }

    /// How fast a point may close; negative where it must open.
    static HWY_INLINE Wide allowance(Wide gap, const Tuning& tuning) {
        return max(max(gap * tuning.substep_rate, gap * tuning.push_rate), -tuning.push_limit);
    }

    /// The same when relaxing. A point that has not arrived keeps its speed for the moment it does.
    HWY_INLINE Wide leeway(Wide gap, Wide held, const Tuning& tuning) const {
        return max(gap - Tuning::touch_slops * slop, 0.0f) *
               select(held > 0.0f, tuning.substep_rate, 1e8f * tuning.substep_rate);
    }

    HWY_INLINE Wide share(Wide gap) const { return select(gap > 0.0f, 1.0f, softness); }

    /// How much an impulse of 1 at the second point's arms speeds up the first's.
    HWY_INLINE Wide response(Wide a, Wide b, Wide other_a, Wide other_b) const {
        return (inverse_mass_a + inverse_mass_b) +
               (inverse_inertia_a * a * other_a + inverse_inertia_b * b * other_b);
    }

    HWY_INLINE void weigh(const Substance* materials, std::uint32_t lanes, const Tuning& tuning) {
        const Wide4 a = gather(materials, slot_a);
        const Wide4 b = gather(materials, slot_b);
        inverse_mass_a = a.x;
        inverse_inertia_a = a.y;
        inverse_mass_b = b.x;
        inverse_inertia_b = b.y;
        friction = a.z * b.z;
        dynamic_a = bits(a.x > 0.0f) & lanes;
        dynamic_b = bits(b.x > 0.0f) & lanes;
        softness = select(min(a.x, b.x) > 0.0f, tuning.softness, tuning.ground_softness);
        bouncy = any(max(a.w, b.w) > 0.0f);

        mass = {1.0f / response(arm_a.first, arm_b.first, arm_a.first, arm_b.first),
                1.0f / response(arm_a.second, arm_b.second, arm_a.second, arm_b.second)};
        coupling = response(arm_a.first, arm_b.first, arm_a.second, arm_b.second);
        friction_mass = 1.0f / response(height_a, height_b, height_a, height_b);
        // Points too near each other to tell apart get no guess, and are solved in turn.
        const Wide carried = coupling * mass.second;
        const Wide independence = 1.0f - coupling * mass.first * carried;
        lead.first = only(independence > 1e-4f, mass.first / independence);
        lead.second = -carried * lead.first;
    }

    /// Takes up the manifolds of `pairs[at]`, of which only `lanes` count.
    HWY_INLINE void load(const Pairs& pairs, const PairIndex* at, std::uint32_t lanes,
                         Bodies& bodies, const Tuning& tuning) {
        for (std::size_t i = 0; i < width; ++i) {
            slot_a.bytes[i] = pairs.links[at[i]].slot_a * sizeof(Twist);
            slot_b.bytes[i] = pairs.links[at[i]].slot_b * sizeof(Twist);
        }
        const Manifold* manifolds = pairs.manifolds.data();
        const Wide4 head = gather(manifolds, at, &Manifold::normal);
        normal = xy(head);
        const Wide4 arms = gather(manifolds, at, &Manifold::arms);
        arm_a = {arms.x, arms.z};
        arm_b = {arms.y, arms.w};
        const Wide4 heights = gather(manifolds, at, &Manifold::heights);
        height_a = heights.x;
        height_b = heights.y;
        first_gap = {heights.z, heights.w};
        const Wide4 impulses = gather(manifolds, at, &Manifold::impulses);
        impulse = {impulses.x, impulses.y};
        friction_impulse = impulses.z;
        total = {0.0f, 0.0f};
        friction_total = bounced = 0.0f;
        last_total = impulses.w;
        slop = head.z;
        weigh(bodies.material.data(), lanes, tuning);
        pardon = {clamp(-first_gap.first, 0.0f, head.w), clamp(-first_gap.second, 0.0f, head.w)};
        eased = any(head.w > 0.0f);
        if (eased || dynamic_a != dynamic_b) ease_apart(head.w, bodies.shift.data(), tuning);
        warm_start(bodies.unforced.data());
    }

    /// Overlap that no force made, as when bodies start inside each other, is not a spring to be
    /// released. It is pardoned: hidden from pushing, and undone by moving the bodies.
    HWY_INLINE void ease_apart(Wide pardoned, Twist* shifts, const Tuning& tuning) const {
        const Wide share = min(tuning.ease_share, tuning.ease_slops * slop / max(pardoned, slop));
        Motions m = read(shifts);
        const Both opened = parting(m);
        apply_normal(m,
                     balance({opened.first - share * pardon.first + max(first_gap.first, 0.0f),
                              opened.second - share * pardon.second + max(first_gap.second, 0.0f)},
                             {0.0f, 0.0f}));
        // Pairs with the ground come last, and undo what easing the others has pushed into it.
        write(m, shifts, bits(pardoned > 0.0f) | (dynamic_a ^ dynamic_b));
    }

    /// Once every row has eased: pardons what is left, and the overlap that easing itself has made.
    HWY_INLINE void grant_pardon(const Twist* shifts) {
        const Both opened = parting(read(shifts));
        pardon = {max(pardon.first - opened.first - max(first_gap.first, 0.0f), 0.0f),
                  max(pardon.second - opened.second - max(first_gap.second, 0.0f), 0.0f)};
        first_gap = {first_gap.first + pardon.first, first_gap.second + pardon.second};
    }

    /// Subtracts the last step's impulses from the unforced velocities, so that the first substep
    /// applies them again just as later ones apply their predecessor's.
    HWY_INLINE void warm_start(Twist* unforced) const {
        Motions m = read(unforced);
        apply_normal(m, {-impulse.first, -impulse.second});
        apply_friction(m, -friction_impulse);
        write(m, unforced);
    }

    /// The whole step's impulse along the normal.
    HWY_INLINE Wide pressure() const { return max(total.first + total.second, 0.0f) + bounced; }

    HWY_INLINE void save(Pairs& pairs, const PairIndex* at, Both gap, const Tuning& tuning) const {
        Manifold* manifolds = pairs.manifolds.data();
        scatter({height_a, height_b, gap.first, gap.second}, manifolds, at, &Manifold::heights);
        // A blow is not a load, and must not come back as a rebound: the next step starts only with
        // what this one bore throughout, and the last one in good part.
        const Wide borne =
            clamp(total.first + total.second, 0.0f, Tuning::load_growth * last_total);
        const Wide held = impulse.first + impulse.second;
        const Wide most = Tuning::carry_most / static_cast<float>(tuning.substeps) * borne;
        const Wide kept = select(held > most, most / held, 1.0f);
        scatter({kept * impulse.first, kept * impulse.second, kept * friction_impulse, pressure()},
                manifolds, at, &Manifold::impulses);

        const Wide depth = -min(gap.first, gap.second);
        const Wide dent = only(equal(borne, 0.0f) & (depth > slop), depth);
        const Wide pardoned = max(max(pardon.first, pardon.second), dent);
        if (eased || any(pardoned > 0.0f)) {
            // A pardon runs out slowly, so that a jammed pair comes to bear its load.
            const Wide left = min(pardoned - tuning.pardon_slops * slop, depth);
            scatter({normal.x, normal.y, slop, only(left > 0.1f * slop, left)}, manifolds, at,
                    &Manifold::normal);
        }
    }
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
