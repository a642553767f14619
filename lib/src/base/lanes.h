// Arithmetic on up to sixteen floats at once, over Highway. Included once an instruction set.
//
// A lane's result never depends on its neighbours or on the instruction set: only operations that
// IEEE 754 rounds exactly are offered, and none is fused.

#if defined(SHAPEKIT_BASE_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_BASE_LANES_H
#undef SHAPEKIT_BASE_LANES_H
#else
#define SHAPEKIT_BASE_LANES_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;

/// How many lanes there are: 1, 4, 8 or 16.
inline constexpr std::uint32_t width = hn::MaxLanes(Tag{});
inline constexpr std::uint32_t all_lanes = (1U << width) - 1;

/// A float in each lane. Unless told, GCC's allocators take a vector to need only 16 bytes.
struct alignas(width * sizeof(float)) Wide {
    hn::Vec<Tag> raw;

    Wide() = default;
    HWY_INLINE Wide(hn::Vec<Tag> vector) : raw(vector) {}
    HWY_INLINE Wide(float value) : raw(hn::Set(Tag{}, value)) {}
};

/// A truth value in each lane.
struct Mask {
    hn::Mask<Tag> raw;
};

HWY_INLINE Wide operator+(Wide a, Wide b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Wide operator-(Wide a, Wide b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Wide operator*(Wide a, Wide b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Wide operator/(Wide a, Wide b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Wide operator-(Wide a) { return hn::Neg(a.raw); }
HWY_INLINE void operator+=(Wide& a, Wide b) { a = a + b; }
HWY_INLINE void operator-=(Wide& a, Wide b) { a = a - b; }
HWY_INLINE Wide abs(Wide a) { return hn::AndNot(hn::SignBit(Tag{}), a.raw); }
HWY_INLINE Wide sqrt(Wide a) { return hn::Sqrt(a.raw); }

HWY_INLINE Mask operator<(Wide a, Wide b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Wide a, Wide b) { return b < a; }
HWY_INLINE Mask operator<=(Wide a, Wide b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE Mask operator>=(Wide a, Wide b) { return b <= a; }
HWY_INLINE Mask equal(Wide a, Wide b) { return {hn::Eq(a.raw, b.raw)}; }
HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE Mask operator~(Mask a) { return {hn::Not(a.raw)}; }
HWY_INLINE bool any(Mask a) { return !hn::AllFalse(Tag{}, a.raw); }

/// Bit i is lane i.
HWY_INLINE std::uint32_t bits(Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Tag{}, mask.raw, bytes.data());
    return bytes[0] | std::uint32_t{bytes[1]} << 8;
}

/// The reverse.
HWY_INLINE Mask mask_of(std::uint32_t lanes) {
    const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(lanes),
                                            static_cast<std::uint8_t>(lanes >> 8)};
    return {hn::LoadMaskBits(Tag{}, bytes.data())};
}

HWY_INLINE Wide select(Mask mask, Wide yes, Wide no) {
    return hn::IfThenElse(mask.raw, yes.raw, no.raw);
}

/// `yes`, or 0 where `mask` is false.
HWY_INLINE Wide only(Mask mask, Wide yes) { return hn::IfThenElseZero(mask.raw, yes.raw); }

// Both give `b` for equal zeros and for NaN, as x86 does.
#if HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
HWY_INLINE Wide min(Wide a, Wide b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Wide max(Wide a, Wide b) { return hn::Max(a.raw, b.raw); }
#else
HWY_INLINE Wide min(Wide a, Wide b) { return select(a < b, a, b); }
HWY_INLINE Wide max(Wide a, Wide b) { return select(a > b, a, b); }
#endif

HWY_INLINE Wide clamp(Wide value, Wide low, Wide high) { return min(max(value, low), high); }

/// The nearest whole number, for magnitudes below 2^22.
HWY_INLINE Wide nearest(Wide a) { return (a + 12582912.0f) - 12582912.0f; }

HWY_INLINE Wide load(const float* from) { return hn::LoadU(Tag{}, from); }
HWY_INLINE void store(Wide value, float* to) { hn::StoreU(value.raw, Tag{}, to); }

/// For the rare steps that take one lane at a time.
HWY_INLINE float lane_of(const Wide& value, std::size_t lane) {
    float one = 0;
    std::memcpy(&one, reinterpret_cast<const float*>(&value) + lane, sizeof one);
    return one;
}

/// A vector of the plane in each lane.
struct Wide2 {
    Wide x;
    Wide y;
};

HWY_INLINE Wide2 operator+(Wide2 a, Wide2 b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Wide2 operator-(Wide2 a, Wide2 b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Wide2 operator-(Wide2 a) { return {-a.x, -a.y}; }
HWY_INLINE Wide2 operator*(Wide k, Wide2 a) { return {k * a.x, k * a.y}; }
HWY_INLINE Wide dot(Wide2 a, Wide2 b) { return a.x * b.x + a.y * b.y; }
HWY_INLINE Wide cross(Wide2 a, Wide2 b) { return a.x * b.y - a.y * b.x; }
HWY_INLINE Wide2 perpendicular(Wide2 a) { return {-a.y, a.x}; }

HWY_INLINE Wide2 select(Mask mask, Wide2 yes, Wide2 no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
}

/// `v` turned by the angle whose cosine and sine are `turn`.
HWY_INLINE Wide2 rotate(Wide2 turn, Wide2 v) {
    return {turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y};
}

/// Cosine and sine, to about 1e-7: Taylor series within an eighth of a turn of the nearest axis.
HWY_INLINE Wide2 cos_sin(Wide angle) {
    const Wide quarters = nearest(angle * 0.636619772f);
    const Wide x = (angle - quarters * 1.5703125f) - quarters * 4.83826795e-4f;
    const Wide q = x * x;
    const Wide sin =
        x + x * q * (-1 / 6.0f + q * (1 / 120.0f + q * (-1 / 5040.0f + q * (1 / 362880.0f))));
    const Wide cos = 1.0f + q * (-0.5f + q * (1 / 24.0f + q * (-1 / 720.0f + q * (1 / 40320.0f))));
    const Wide quadrant = quarters - 4.0f * nearest(quarters * 0.25f);  // From -2 to 2.
    const Wide2 axis{1.0f - abs(quadrant), only(abs(quadrant) < 1.5f, quadrant)};
    return rotate(axis, {cos, sin});
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
