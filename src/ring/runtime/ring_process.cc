#include "ring_process.h"

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace ring::detail {
namespace {

template <class Number>
std::optional<Number> setting(const char* name, Number least, Number most) {
  const char* text = std::getenv(name);
  if (!text || !*text) return std::nullopt;
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  Number value{};
  std::string rest;
  if (stream >> value && !(stream >> rest) && value >= least && value <= most) return value;
  std::ostringstream message;
  message << "ring: " << name << " is '" << text << "', but must be a "
          << (std::is_integral_v<Number> ? "whole " : "") << "number from " << least << " to "
          << most;
  throw std::invalid_argument(message.str());
}

double timeout_seconds() { return setting("RING_TIMEOUT_SECONDS", 0.001, 604800.0).value_or(60); }

}  // namespace

std::optional<Place> launched_as() {
  constexpr const char* kVariables[][2] = {{"RING_RANK", "RING_SIZE"},
                                           {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                           {"PMI_RANK", "PMI_SIZE"}};
  for (const auto& [rank_name, size_name] : kVariables) {
    const auto size = setting(size_name, 1, 65536);
    const auto rank = setting(rank_name, 0, size.value_or(65536) - 1);
    if (rank && size) return Place{*rank, *size};
    if (rank || size) {
      throw std::invalid_argument(std::string("ring: set both ") + rank_name + " and " + size_name);
    }
  }
  return std::nullopt;
}

std::chrono::nanoseconds timeout() {
  return std::chrono::nanoseconds(static_cast<int64_t>(timeout_seconds() * 1e9));
}

size_t window_bytes() { return size_t(setting("RING_WINDOW_MIB", 1, 65536).value_or(128)) << 20; }

std::string timed_out(const std::string& what) {
  std::ostringstream message;
  message << "timed out after " << timeout_seconds() << " s (RING_TIMEOUT_SECONDS) waiting for "
          << what;
  return message.str();
}

Watchdog::Watchdog(const std::string& waiting_for, int exit_code) {
  thread_ = std::thread([this, exit_code, limit = timeout(), message = timed_out(waiting_for)] {
    std::unique_lock lock(mutex_);
    if (changed_.wait_for(lock, limit, [this] { return done_; })) return;
    std::fprintf(stderr, "ring: %s\n", message.c_str());
    std::fflush(stdout);
    std::_Exit(exit_code);
  });
}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    done_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

}  // namespace ring::detail
