// What a test can ask of the fake driver, through gpushim_backend_symbol or dlsym.
#pragma once

extern "C" {

// Fails one call with `result`: the next of that function after `skipped` others, or with "" of any function.
// If it `lasts`, all such calls after it fail too.
void fake_fail(const char* function, long skipped, int result, bool lasts);

// Ends that, and says whether the call came.
bool fake_stop_failing();

// With "", those of all functions.
long fake_calls(const char* function);

// Allocations, streams, events, modules and graphs.
long fake_live_objects();

// One bit for each device that has a context.
unsigned fake_contexts();
}
