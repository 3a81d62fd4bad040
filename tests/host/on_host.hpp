#pragma once

#include "support/harness.hpp"

namespace test {

class HostTest : public testing::Test {
 protected:
  void SetUp() override { OK(gpushim_device_set(GPUSHIM_DEVICE_HOST)); }
};

}  // namespace test
