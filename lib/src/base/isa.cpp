#include "base/isa.h"

namespace shapekit {

// Asks the compiler's runtime, because loading Highway's own library slows every start. Each list
// is what Highway enables for that target.
Isa best_isa() {
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
    const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
                      __builtin_cpu_supports("aes");
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                      __builtin_cpu_supports("fma");
    const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw");
    if (sse4 && avx2) return avx512 ? Isa::avx512 : Isa::avx2;
    if (sse4) return Isa::sse4;
#endif
    return Isa::scalar;
}

}  // namespace shapekit
