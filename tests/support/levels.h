#pragma once

#include <shapekit/finding.h>

#include <cstdint>
#include <random>
#include <string>

namespace shapekit::test {

/// Draws the same with every standard library.
struct LevelDice {
    std::mt19937 engine;

    std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>(engine() % count);
    }
    double between(double least, double most) {
        return least + (most - least) * below(10001) / 1e4;
    }
};

inline std::string messages_of(const Findings& findings) {
    std::string text;
    for (const Finding& finding : findings) text += finding.message + "; " + finding.help + '\n';
    return text;
}

}  // namespace shapekit::test
