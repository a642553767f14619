// Moves records of four floats between arrays and lanes. Included once an instruction set.
//
// A record is a template over its number type. Gathering `Record<float>` gives a `Record<Wide>`,
// whose fields have the same names.

#if defined(SHAPEKIT_BASE_GATHER_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_BASE_GATHER_H
#undef SHAPEKIT_BASE_GATHER_H
#else
#define SHAPEKIT_BASE_GATHER_H
#endif

#include <algorithm>
#include <cstring>
#include <span>

#include "base/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// Which record each lane stands for.
using Indices = std::array<std::uint32_t, width>;

/// The four floats of a record on their way to or from lanes.
struct Wide4 {
    Wide x;
    Wide y;
    Wide z;
    Wide w;
};

HWY_INLINE Wide2 xy(const auto& record) { return {record.x, record.y}; }

/// The indices of `list` from `first` on. Lanes beyond its end repeat the last one.
HWY_INLINE Indices indices_from(std::span<const std::uint32_t> list, std::size_t first) {
    Indices at;
    if (first + width <= list.size()) {
        std::memcpy(at.data(), &list[first], sizeof at);
        return at;
    }
    for (std::size_t i = 0; i < width; ++i) at[i] = list[std::min(first + i, list.size() - 1)];
    return at;
}

/// A bit for each lane that holds one of `count` remaining items.
HWY_INLINE std::uint32_t lanes_for(std::size_t count) {
    return count >= width ? all_lanes : (1U << count) - 1;
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Wide4 load_quads(const std::array<const float*, width>& from) {
    std::array<float, 4> quad;
    std::memcpy(quad.data(), from[0], sizeof quad);
    return {quad[0], quad[1], quad[2], quad[3]};
}

HWY_INLINE void store_quads(const Wide4& value, const std::array<float*, width>& to) {
    const std::array quad{hn::GetLane(value.x.raw), hn::GetLane(value.y.raw),
                          hn::GetLane(value.z.raw), hn::GetLane(value.w.raw)};
    std::memcpy(to[0], quad.data(), sizeof quad);
}

#else

/// Transposes each group of four lanes.
HWY_INLINE Wide4 transposed(const Wide4& rows) {
    const Tag tag;
    const hn::Repartition<std::uint64_t, Tag> pairs;
    const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(tag, rows.x.raw, rows.y.raw));
    const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(tag, rows.z.raw, rows.w.raw));
    const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows.x.raw, rows.y.raw));
    const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows.z.raw, rows.w.raw));
    return {hn::BitCast(tag, hn::InterleaveLower(pairs, low01, low23)),
            hn::BitCast(tag, hn::InterleaveUpper(pairs, low01, low23)),
            hn::BitCast(tag, hn::InterleaveLower(pairs, high01, high23)),
            hn::BitCast(tag, hn::InterleaveUpper(pairs, high01, high23))};
}

/// The records of lanes `i`, `i` + 4 and so on, in one vector of the tag `D`.
template <class D>
HWY_INLINE hn::Vec<D> load_row(D tag, const std::array<const float*, width>& from, std::size_t i) {
    constexpr std::size_t count = hn::MaxLanes(D{});
    if constexpr (count == 4) {
        return hn::LoadU(tag, from[i]);
    } else {
        const hn::Half<D> half;
        return hn::Combine(tag, load_row(half, from, i + count / 2), load_row(half, from, i));
    }
}

template <class D>
HWY_INLINE void store_row(D tag, hn::Vec<D> row, const std::array<float*, width>& to,
                          std::size_t i) {
    constexpr std::size_t count = hn::MaxLanes(D{});
    if constexpr (count == 4) {
        hn::StoreU(row, tag, to[i]);
    } else {
        const hn::Half<D> half;
        store_row(half, hn::LowerHalf(half, row), to, i);
        store_row(half, hn::UpperHalf(half, row), to, i + count / 2);
    }
}

HWY_INLINE Wide4 load_quads(const std::array<const float*, width>& from) {
    return transposed({load_row(Tag{}, from, 0), load_row(Tag{}, from, 1), load_row(Tag{}, from, 2),
                       load_row(Tag{}, from, 3)});
}

HWY_INLINE void store_quads(const Wide4& value, const std::array<float*, width>& to) {
    const Wide4 rows = transposed(value);
    store_row(Tag{}, rows.x.raw, to, 0);
    store_row(Tag{}, rows.y.raw, to, 1);
    store_row(Tag{}, rows.z.raw, to, 2);
    store_row(Tag{}, rows.w.raw, to, 3);
}

#endif

template <class Quad>
HWY_INLINE auto* floats_of(Quad& quad) {
    static_assert(sizeof(Quad) == 4 * sizeof(float));
    using Float = std::conditional_t<std::is_const_v<Quad>, const float, float>;
    return reinterpret_cast<Float*>(&quad);
}

/// Indices already multiplied into bytes, for records that are gathered many times over.
struct Offsets {
    Indices bytes;
};

/// The same, where they lie.
struct ByteOffsets {
    const std::uint32_t* bytes;
};

template <class Quad>
HWY_INLINE auto* floats_at(Quad* records, const std::uint32_t* at, std::size_t lane) {
    return floats_of(records[at[lane]]);
}

template <class Quad>
HWY_INLINE auto* floats_at(Quad* records, const auto& at, std::size_t lane)
    requires requires { at.bytes; }
{
    using Byte = std::conditional_t<std::is_const_v<Quad>, const char, char>;
    return floats_of(*reinterpret_cast<Quad*>(reinterpret_cast<Byte*>(records) + at.bytes[lane]));
}

/// Lane i gets `records[at[i]]`.
template <template <class> class Record>
HWY_INLINE Record<Wide> gather(const Record<float>* records, const auto& at) {
    std::array<const float*, width> from;
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < width; ++i) from[i] = floats_at(records, at, i);
    const Wide4 quads = load_quads(from);
    return {quads.x, quads.y, quads.z, quads.w};
}

/// Lane i gets `wholes[at[i]].*member`.
template <class Whole, template <class> class Record>
HWY_INLINE Record<Wide> gather(const Whole* wholes, const std::uint32_t* at,
                               Record<float> Whole::* member) {
    std::array<const float*, width> from;
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < width; ++i) from[i] = floats_of(wholes[at[i]].*member);
    const Wide4 quads = load_quads(from);
    return {quads.x, quads.y, quads.z, quads.w};
}

/// Writes lane i to `records[at[i]]`. Lanes with one index must be equal, or of no interest.
template <template <class> class Record>
HWY_INLINE void scatter(const Record<Wide>& value, Record<float>* records, const auto& at) {
    const auto& [x, y, z, w] = value;
    std::array<float*, width> to;
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < width; ++i) to[i] = floats_at(records, at, i);
    store_quads({x, y, z, w}, to);
}

/// Writes lane i to `wholes[at[i]].*member`.
template <class Whole, template <class> class Record>
HWY_INLINE void scatter(const Record<Wide>& value, Whole* wholes, const std::uint32_t* at,
                        Record<float> Whole::* member) {
    const auto& [x, y, z, w] = value;
    std::array<float*, width> to;
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < width; ++i) to[i] = floats_of(wholes[at[i]].*member);
    store_quads({x, y, z, w}, to);
}

template <template <class> class Record>
HWY_INLINE Record<Wide> select(Mask mask, const Record<Wide>& yes, const Record<Wide>& no) {
    const auto& [a, b, c, d] = yes;
    const auto& [e, f, g, h] = no;
    return {select(mask, a, e), select(mask, b, f), select(mask, c, g), select(mask, d, h)};
}

/// For bounding boxes. Touching counts.
HWY_INLINE Mask overlap(const auto& a, const auto& b) {
    return (a.min_x <= b.max_x) & (b.min_x <= a.max_x) & (a.min_y <= b.max_y) &
           (b.min_y <= a.max_y);
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
