#pragma once

/// Marks what the shared library exports; everything else is hidden.
#if defined(_WIN32) && defined(SHAPEKIT_BUILDING)
#define SHAPEKIT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SHAPEKIT_API __attribute__((visibility("default")))
#else
#define SHAPEKIT_API
#endif
