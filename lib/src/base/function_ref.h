#pragma once

#include <type_traits>
#include <utility>

namespace shapekit {

template <class Signature>
class FunctionRef;

/// Calls something that outlives it, without copying or allocating. For parameters only.
template <class R, class... Args>
class FunctionRef<R(Args...)> {
public:
    template <class Callable>
        requires(!std::is_same_v<Callable, FunctionRef>)
    FunctionRef(const Callable& callable)
        : callable_(&callable), call_([](const void* target, Args... args) -> R {
              return (*static_cast<const Callable*>(target))(std::forward<Args>(args)...);
          }) {}

    R operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

private:
    const void* callable_;
    R (*call_)(const void*, Args...);
};

}  // namespace shapekit
