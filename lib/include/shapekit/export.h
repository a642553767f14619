#pragma once

/// Marks what the shared library exports; everything else is hidden.
#ifdef __GNUC__
#define SHAPEKIT_API __attribute__((visibility("default")))
#else
#define SHAPEKIT_API
#endif
