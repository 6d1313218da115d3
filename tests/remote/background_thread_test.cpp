#include "server/admission/background_thread.h"

#include <latch>

#include <gtest/gtest.h>

namespace hamlet {
namespace {

TEST(BackgroundThread, PeersTakeTurnsAndEachKeepsItsOrder) {
  std::latch all_posted(1);
  std::latch all_done(5);
  std::string order;
  BackgroundThread thread;
  thread.post([&] { all_posted.wait(); }, "first");
  for (const std::string job : {"a1", "a2", "a3", "b1", "b2"}) {
    const auto note = [&, job] {
      order += job;
      all_done.count_down();
    };
    thread.post(note, job.substr(0, 1));
  }
  all_posted.count_down();
  all_done.wait();
  EXPECT_EQ(order, "a1b1a2b2a3");
}

}  // namespace
}  // namespace hamlet
