#pragma once

// Elementary functions that give the same bits on every platform, which the C library's do not.
// They use only what IEEE 754 defines exactly: + - * /, sqrt, remainder and scaling by two. Each is
// within one unit in the last place, and nearly always the nearest number.

namespace shapekit::portable {

struct CosSin {
    double cos;
    double sin;
};

/// Beyond ten million radians, it is right for an angle that rounds to this one.
CosSin cos_sin(double angle);

inline double cos(double angle) { return cos_sin(angle).cos; }
inline double sin(double angle) { return cos_sin(angle).sin; }
double tan(double angle);
double atan2(double y, double x);
double asin(double sine);
double exp(double x);
double log1p(double x);
double hypot(double x, double y, double z = 0);

/// The nearest number for powers from -22 to 22.
double power_of_ten(int exponent);

/// The greatest power of ten, from -300 to 300, that is not over `x`.
int decimal_exponent(double x);

/// Exactly `a` at 0 and `b` at 1.
constexpr double lerp(double a, double b, double t) { return t == 1 ? b : a + t * (b - a); }

}  // namespace shapekit::portable
