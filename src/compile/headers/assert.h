// Every compiler has assert built in. This applies an NDEBUG that the source defines itself.
#ifdef NDEBUG
#undef assert
#define assert(...) static_cast<void>(0)
#elif defined(__GPUSHIM_HOST__)
#undef assert
#define assert(...) \
  ((__VA_ARGS__) ? static_cast<void>(0) : __gpushim_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
