#pragma once

namespace shapekit {

/// Finds out, by trying both from time to time, whether a repeated job is quicker on many threads
/// or on one. That turns on how far apart the cores are and what else they run, which can change at
/// any moment. Use it only where the choice cannot change a result.
class Pacer {
public:
    /// How the next round should run.
    bool threaded() const { return trying_ != threaded_; }

    /// Tells how long that round took.
    void record(double seconds);

private:
    void end_trial();

    bool threaded_ = false;
    bool trying_ = false;  ///< Whether the other way is on trial.
    int round_ = 0;        ///< Since the way last changed.
    int hold_ = 3;         ///< Rounds until the next trial.
    double usual_ = 0;     ///< A running mean of the chosen way's rounds.
    double other_ = 0;     ///< The mean of the other way's, when it last ran.
};

}  // namespace shapekit
