#pragma once

#include <shapekit/text.h>
