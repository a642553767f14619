#include "polygon/predicates.h"

#include <array>
#include <cmath>
#include <span>

#include "geometry/double_double.h"
#include "geometry/vector.h"

namespace shapekit {
namespace {

/// A number held without rounding, as a sum of doubles that share no bits, least first.
class Exact {
public:
    static Exact difference(double a, double b) {
        Exact result;
        result.add(a);
        result.add(-b);
        return result;
    }

    /// Adds `sign * a * b`.
    void add_product(const Exact& a, const Exact& b, double sign = 1) {
        for (const double x : a.terms()) {
            for (const double y : b.terms()) {
                const DoubleDouble product = DoubleDouble::product(x, y);
                add(sign * product.low);
                add(sign * product.high);
            }
        }
    }

    int sign() const {
        if (size_ == 0) return 0;
        return terms_[size_ - 1] > 0 ? 1 : -1;
    }

private:
    std::span<const double> terms() const { return {terms_.data(), size_}; }

    void add(double value) {
        if (value == 0) return;
        std::size_t kept = 0;
        for (const double term : terms()) {
            const double sum = value + term;
            const double taken = sum - value;
            const double lost = (value - (sum - taken)) + (term - taken);
            if (lost != 0) terms_[kept++] = lost;
            value = sum;
        }
        if (value != 0) terms_[kept++] = value;
        size_ = kept;
    }

    // Each `add` makes at most one more term, and `in_circle` calls it 3 * 16 * 16 * 2 times.
    std::array<double, 1536> terms_;
    std::size_t size_ = 0;
};

/// The vector from `from` to `to`.
struct ExactVector {
    ExactVector(Vec2 from, Vec2 to)
        : x(Exact::difference(to.x, from.x)), y(Exact::difference(to.y, from.y)) {}

    Exact x;
    Exact y;
};

Exact exact_cross(const ExactVector& a, const ExactVector& b) {
    Exact result;
    result.add_product(a.x, b.y);
    result.add_product(a.y, b.x, -1);
    return result;
}

Exact exact_square(const ExactVector& a) {
    Exact result;
    result.add_product(a.x, a.x);
    result.add_product(a.y, a.y);
    return result;
}

/// What the rounding error of `cross(a, b)` is proportional to.
double cross_size(Vec2 a, Vec2 b) { return std::abs(a.x * b.y) + std::abs(a.y * b.x); }

}  // namespace

int orientation(Vec2 a, Vec2 b, Vec2 c) {
    const double estimate = cross(b - a, c - a);
    if (std::abs(estimate) > 4e-16 * cross_size(b - a, c - a)) return estimate > 0 ? 1 : -1;
    return exact_cross({a, b}, {a, c}).sign();
}

bool in_circle(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    const Vec2 u = a - d;
    const Vec2 v = b - d;
    const Vec2 w = c - d;
    const double estimate =
        dot(u, u) * cross(v, w) + dot(v, v) * cross(w, u) + dot(w, w) * cross(u, v);
    const double size =
        dot(u, u) * cross_size(v, w) + dot(v, v) * cross_size(w, u) + dot(w, w) * cross_size(u, v);
    if (std::abs(estimate) > 1.2e-15 * size) return estimate > 0;

    const ExactVector to_a(d, a);
    const ExactVector to_b(d, b);
    const ExactVector to_c(d, c);
    Exact sum;
    sum.add_product(exact_square(to_a), exact_cross(to_b, to_c));
    sum.add_product(exact_square(to_b), exact_cross(to_c, to_a));
    sum.add_product(exact_square(to_c), exact_cross(to_a, to_b));
    return sum.sign() > 0;
}

}  // namespace shapekit
