#pragma once

typedef decltype(sizeof(0)) size_t;
typedef long ptrdiff_t;

#ifndef NULL
#define NULL 0
#endif
#ifndef offsetof
#ifdef __clang__
#define offsetof(type, member) __builtin_offsetof(type, member)
#else
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))
#endif
#endif
