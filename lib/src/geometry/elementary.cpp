#include "geometry/elementary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "geometry/double_double.h"

namespace shapekit::portable {
namespace {

using Long = DoubleDouble;

/// Angles are a whole number of sectors, of 64 to a turn, and a rest for a short series.
constexpr Long sector{0x1.921fb54442d18p-4, 0x1.1a62633145c07p-58};
constexpr Long ln2{std::numbers::ln2, 0x1.abc9e3b39803fp-56};

/// Of each whole number of sectors.
constexpr std::array<Long, 64> sines = [] {
    std::array<Long, 64> table{};
    for (std::size_t k = 1; k <= 16; ++k) {
        const Long x = sector * Long{static_cast<double>(k)};
        Long series{1};
        for (int n = 36; n > 0; n -= 2) series = Long{1} - series * x * x / Long{n * (n + 1.0)};
        table[k] = table[32 - k] = k == 16 ? Long{1} : x * series;
        table[32 + k] = table[64 - k] = -table[k];
    }
    return table;
}();

/// For magnitudes below 2^51.
double nearest_whole(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

/// The sine and cosine of one angle, in more than double precision.
class ReducedAngle {
public:
    /// Cody and Waite's reduction: the sector is cut into parts whose multiples are exact.
    explicit ReducedAngle(double angle) {
        if (std::abs(angle) > 1e7) angle = std::remainder(angle, 2 * std::numbers::pi);
        const double k = nearest_whole(angle * (1 / sector.high));
        const Long most = Long::sum(angle - k * 0x1.921fb58p-4, k * 0x1.dde974p-31);
        rest_ = Long::sum(most.high, k * -0x1.1a6263p-58);
        rest_.low += most.low - k * 0x1.8a2e03707344ap-85;
        sectors_ = static_cast<std::size_t>(static_cast<std::int64_t>(k));
        const double q = rest_.high * rest_.high;
        sin_tail_ =
            rest_.low +
            rest_.high * q * (-1 / 6.0 + q * (1 / 120.0 + q * (-1 / 5040.0 + q * (1 / 362880.0))));
        cos_tail_ = q * (-0.5 + q * (1 / 24.0 + q * (-1 / 720.0 + q * (1 / 40320.0)))) -
                    rest_.high * rest_.low;
    }

    Long sin() const { return sine_after(sectors_); }
    Long cos() const { return sine_after(sectors_ + 16); }

private:
    /// sin(a + r) = sin a + r cos a + sin a (cos r - 1) + cos a (sin r - r)
    Long sine_after(std::size_t sectors) const {
        const Long& s = sines[sectors % 64];
        const Long& c = sines[(sectors + 16) % 64];
        const Long linear = Long::product(c.high, rest_.high);
        const Long most = Long::sum(s.high, linear.high);
        const double least = most.low + linear.low + s.low + c.low * rest_.high;
        return Long::sum(most.high, least + c.high * sin_tail_ + s.high * cos_tail_);
    }

    std::size_t sectors_;
    Long rest_;
    double sin_tail_;  ///< sin r - r
    double cos_tail_;  ///< cos r - 1
};

Long root_of(Long square) {
    const double root = std::sqrt(square.high);
    if (root == 0) return {};
    return Long::sum(root, (square - Long::product(root, root)).high / (2 * root));
}

/// For a point of the first quadrant, at a distance near 1. It is turned back by whole sectors.
Long angle_of(Long x, Long y) {
    const double ratio = std::min(x.high, y.high) / std::max(x.high, y.high);
    const double within_octant = nearest_whole(ratio * (8 + 2.8 * (1 - ratio)));
    const double k = y.high <= x.high ? within_octant : 16 - within_octant;
    const Long& s = sines[static_cast<std::size_t>(k)];
    const Long& c = sines[static_cast<std::size_t>(k) + 16];
    const Long t = (y * c - x * s) / (x * c + y * s);
    const double q = t.high * t.high;
    double series = 0;
    for (const double n : {15, 13, 11, 9, 7, 5, 3}) series = q * (1 / n - series);
    return sector * Long{k} + t - Long{t.high * series};
}

}  // namespace

CosSin cos_sin(double angle) {
    if (angle == 0) return {1, angle};
    if (!std::isfinite(angle)) return {angle * 0, angle * 0};
    const ReducedAngle reduced(angle);
    return {reduced.cos().high, reduced.sin().high};
}

double tan(double angle) {
    if (angle == 0 || !std::isfinite(angle)) return angle * 0;
    const ReducedAngle reduced(angle);
    return (reduced.sin() / reduced.cos()).high;
}

double atan2(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return x + y;
    if (y == 0) return std::copysign(std::signbit(x) ? std::numbers::pi : 0, y);
    const double larger = std::max(std::abs(x), std::abs(y));
    const auto scaled = [&](double side) {
        if (std::isinf(larger)) return Long{std::isinf(side) ? 1.0 : 0.0};
        return Long{std::scalbn(std::abs(side), -std::ilogb(larger))};
    };
    const Long acute = angle_of(scaled(x), scaled(y));
    return std::copysign((x < 0 ? sector * Long{32} - acute : acute).high, y);
}

double asin(double sine) {
    if (!(std::abs(sine) <= 1)) return std::numeric_limits<double>::quiet_NaN();
    const Long cosine = root_of(Long::sum(1, -sine) * Long::sum(1, sine));
    return std::copysign(angle_of(cosine, {std::abs(sine)}).high, sine);
}

/// e^x = 2^k e^r, with r within half of ln 2.
double exp(double x) {
    if (x == 0) return 1;
    if (std::isnan(x)) return x;
    x = std::clamp(x, -800.0, 800.0);
    const double k = nearest_whole(x / ln2.high);
    const Long r = Long{x} - ln2 * Long{k};
    double series = 1;
    for (int n = 17; n > 3; --n) series = 1 + series * r.high / n;
    const Long sum = Long{1} + r + r * r * Long::sum(0.5, series * r.high / 6);
    return std::scalbn(sum.high, static_cast<int>(k));
}

/// ln(2^k m) = k ln 2 + 2 atanh((m - 1) / (m + 1)), with m within a factor of root 2 of 1.
double log1p(double x) {
    if (x == -1) return -std::numeric_limits<double>::infinity();
    if (x < -1) return std::numeric_limits<double>::quiet_NaN();
    if (std::abs(x) < 1e-17 || !std::isfinite(x)) return x;
    const Long whole = Long::sum(1, x);
    const int k = std::ilogb(whole.high / std::numbers::sqrt2) + 1;
    const Long m{std::scalbn(whole.high, -k), std::scalbn(whole.low, -k)};
    const Long t = (m - Long{1}) / (m + Long{1});
    double series = 0;
    for (int n = 25; n > 1; n -= 2) series = t.high * t.high * (1.0 / n + series);
    return (ln2 * Long{static_cast<double>(k)} + Long{2} * (t + Long{t.high * series})).high;
}

double hypot(double x, double y, double z) {
    if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z))
        return std::abs(x) + std::abs(y) + std::abs(z);
    const double largest = std::max({std::abs(x), std::abs(y), std::abs(z)});
    if (largest == 0) return 0;
    const int exponent = std::ilogb(largest);
    Long square;
    for (const double side : {x, y, z}) {
        const double scaled = std::scalbn(side, -exponent);
        square = square + Long::product(scaled, scaled);
    }
    return std::scalbn(root_of(square).high, exponent);
}

double power_of_ten(int exponent) {
    double power = 1;
    for (int i = std::abs(exponent); i > 0; --i) power *= 10;
    return exponent < 0 ? 1 / power : power;
}

int decimal_exponent(double x) {
    int exponent = 0;
    while (exponent < 300 && power_of_ten(exponent + 1) <= x) ++exponent;
    while (exponent > -300 && power_of_ten(exponent) > x) --exponent;
    return exponent;
}

}  // namespace shapekit::portable
