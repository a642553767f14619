#include "geometry/elementary.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "base/hash.h"
#include "support/catch.h"

namespace shapekit::test {
namespace {

/// Of either sign, and of any size from 2^least to 2^(most + 1).
double any_size(std::mt19937_64& random, int least, int most) {
    const double digits = 1 + static_cast<double>(random() >> 12) * 0x1p-52;
    const int exponent =
        least + static_cast<int>(random() % static_cast<unsigned>(most - least + 1));
    return std::ldexp(random() % 2 == 0 ? digits : -digits, exponent);
}

}  // namespace

TEST_CASE("the elementary functions are within a unit, and give the same bits everywhere",
          "[elementary]") {
    std::mt19937_64 random(1);
    std::vector<double> results;
    const auto check = [&](const char* name, double x, double got, long double truth) {
        results.push_back(got);
        const double unit = std::ldexp(1.0, std::ilogb(got) - 52);
        if (!(std::abs(got - truth) <= unit))
            FAIL(name << " of " << x << " is off by " << got - truth);
    };
    for (int i = 0; i < 20'000; ++i) {
        const double any = any_size(random, -30, 22);
        const double angle = i % 4 == 0 ? (i - 10'000) * std::numbers::pi / 64 + 1e-300 : any;
        const long double x = angle;
        check("sin", angle, portable::sin(angle), std::sin(x));
        check("cos", angle, portable::cos(angle), std::cos(x));
        check("tan", angle, portable::tan(angle), std::tan(x));
        const double y = any_size(random, -6, 8);
        const double z = any_size(random, -6, 8);
        const long double wide = y;
        check("atan2", y, portable::atan2(y, z), std::atan2(wide, z));
        check("hypot", y, portable::hypot(1e200 * y, 1e200 * z),
              std::hypot(static_cast<long double>(1e200 * y), 1e200 * z));
        check("exp", y, portable::exp(y), std::exp(wide));
        const double part = any_size(random, -12, -1);
        check("asin", part, portable::asin(part), std::asin(static_cast<long double>(part)));
        const double over = y > 0 ? y : part;
        check("log1p", over, portable::log1p(over), std::log1p(static_cast<long double>(over)));
    }
    CHECK(hash_bytes(std::as_bytes(std::span(results)), 0) == 0x45b6fd4c3c56ba37);
}

TEST_CASE("the elementary functions have the C library's special values", "[elementary]") {
    const double huge = std::numeric_limits<double>::infinity();
    for (const double y : {0.0, -0.0, 1.0, -1.0, huge, -huge}) {
        for (const double x : {0.0, -0.0, 1.0, -1.0, huge, -huge}) {
            CAPTURE(y, x);
            CHECK(portable::atan2(y, x) == std::atan2(y, x));
            CHECK(std::signbit(portable::atan2(y, x)) == std::signbit(y));
        }
    }
    CHECK(portable::cos(std::numbers::pi) == -1);
    CHECK(portable::asin(1) == std::numbers::pi / 2);
    CHECK(portable::hypot(3, 4, 12) == 13);
    CHECK(portable::exp(-huge) == 0);
    CHECK(portable::log1p(-1) == -huge);
    CHECK(std::isnan(portable::sin(huge)));
    CHECK_THAT(portable::sin(1e9), WithinAbs(std::sin(1e9), 1e-7));
}

TEST_CASE("a power of ten is the first number with its decimal exponent", "[elementary]") {
    for (int exponent = -22; exponent <= 22; ++exponent) {
        const double power = std::stod("1e" + std::to_string(exponent));
        CHECK(portable::power_of_ten(exponent) == power);
        CHECK(portable::decimal_exponent(power) == exponent);
        CHECK(portable::decimal_exponent(std::nextafter(power, 0)) == exponent - 1);
    }
}

}  // namespace shapekit::test
