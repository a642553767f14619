#include "base/pacer.h"

#include <algorithm>
#include <utility>

namespace shapekit {
namespace {

/// A shorter round cannot repay waking a thread.
constexpr double least_seconds = 100e-6;

constexpr int trial_rounds = 3;
constexpr int least_hold = 12;
constexpr int most_hold = 100;

}  // namespace

void Pacer::record(double seconds) {
    // The first round either way moves data between caches, and is not typical.
    const int counted = round_++;
    if (counted == 0) return;
    if (trying_) {
        other_ += (seconds - other_) / counted;
        if (counted == trial_rounds || other_ > 1.5 * usual_) end_trial();
        return;
    }
    usual_ += (seconds - usual_) / std::min(counted, 4);
    const bool overtaken = counted >= least_hold && usual_ > 1.2 * other_;
    if ((counted >= hold_ || overtaken) && (threaded_ || usual_ > least_seconds)) {
        trying_ = true;
        round_ = 0;
    }
}

void Pacer::end_trial() {
    trying_ = false;
    round_ = 0;
    if (other_ < usual_) {
        threaded_ = !threaded_;
        std::swap(usual_, other_);
    }
    // The more a trial loses, the rarer it is, so that trials cost a percent or two.
    const double loss = usual_ > 0 ? other_ / usual_ - 1 : 0;
    hold_ = static_cast<int>(std::clamp<double>(200 * loss, least_hold, most_hold));
}

}  // namespace shapekit
