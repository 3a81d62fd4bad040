// gpushim for C++17, header-only over the C ABI. Include this header; it gathers the others.
//  - A failure throws gpushim::Error. Destructors never throw.
//  - Owners are move-only, and one that was moved from is empty. handle() gives the C handle, which stays theirs.
//  - Sizes and offsets count elements unless they are named bytes.
//  - A stream argument is a Stream or a C handle, and defaults to the default stream.
#pragma once

#include "cpp/base.hpp"
#include "cpp/device.hpp"
#include "cpp/field.hpp"
#include "cpp/launch.hpp"
#include "cpp/memory.hpp"
#include "cpp/module.hpp"
#include "cpp/stream.hpp"
#include "cpp/strided.hpp"
