#include "api/entry.hpp"
#include "core/runtime.hpp"

using namespace gpushim;
using namespace gpushim::api;

gpushim_status gpushim_batch_begin(gpushim_stream stream) {
  return enter(__func__, [&] { stream_or_default(Given(stream).get()).batch().begin(); });
}

gpushim_status gpushim_batch_end(gpushim_stream stream) {
  return enter(__func__, [&] { stream_or_default(Given(stream).get()).batch().end(); });
}

gpushim_status gpushim_batch_flush(gpushim_stream stream) {
  return enter(__func__, [&] { stream_or_default(Given(stream).get()).native(); });
}

gpushim_status gpushim_batch_allow_shared(gpushim_stream stream, int allowed) {
  return enter(__func__, [&] { stream_or_default(Given(stream).get()).batch().allow_shared(allowed != 0); });
}
