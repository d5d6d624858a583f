// This process: how it was launched, and how long it waits.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace ring::detail {

struct Place {
  int rank;
  int size;
};

// From RING_RANK and RING_SIZE, or a launcher's own variables. Bad values throw, here and below.
std::optional<Place> launched_as();
// RING_TIMEOUT_SECONDS
std::chrono::nanoseconds timeout();
// RING_WINDOW_MIB
size_t window_bytes();

// "timed out after 60 s (RING_TIMEOUT_SECONDS) waiting for <what>"
std::string timed_out(const std::string& what);

// Ends the process with a message unless destroyed in time: for calls that can't be interrupted.
class Watchdog {
 public:
  explicit Watchdog(const std::string& waiting_for, int exit_code = 2);
  ~Watchdog();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool done_ = false;
  std::thread thread_;
};

}  // namespace ring::detail
