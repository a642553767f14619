#pragma once

namespace shapekit {

/// The sum of two doubles, which carries about 104 bits (T. J. Dekker, 1971). Products must be of
/// numbers below 1e300.
struct DoubleDouble {
    double high = 0;  ///< The nearest double.
    double low = 0;

    /// Without rounding.
    static constexpr DoubleDouble sum(double a, double b) {
        const double rounded = a + b;
        const double taken = rounded - a;
        return {rounded, (a - (rounded - taken)) + (b - taken)};
    }

    /// Likewise, from halves of 26 bits.
    static constexpr DoubleDouble product(double a, double b) {
        const auto half = [](double x) { return 134217729 * x - (134217729 * x - x); };
        const double p = half(a);
        const double q = half(b);
        return {a * b, (p * q - a * b) + p * (b - q) + (a - p) * q + (a - p) * (b - q)};
    }

    friend constexpr DoubleDouble operator-(DoubleDouble a) { return {0 - a.high, 0 - a.low}; }

    friend constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
        const DoubleDouble highs = sum(a.high, b.high);
        return sum(highs.high, highs.low + (a.low + b.low));
    }

    friend constexpr DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

    friend constexpr DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
        const DoubleDouble highs = product(a.high, b.high);
        return sum(highs.high, highs.low + (a.high * b.low + a.low * b.high));
    }

    friend constexpr DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
        const double first = a.high / b.high;
        return sum(first, (a - b * DoubleDouble{first}).high / b.high);
    }
};

}  // namespace shapekit
