// Turns a step table into what one rank runs. Pure functions.
#pragma once

#include "ring_interpreter.h"

namespace ring::detail {

struct BoundSteps {
  std::vector<Step> steps;
  int handshake_steps;
};

// `pes` are the processes of the table's ranks.
BoundSteps bind(const Table& table, int rank, const std::vector<int>& pes);

// How to cut up `count` elements, so that a batch of every block fits the window.
Geometry cut(const Table& table, size_t count, size_t element_bytes, const Options& options,
             size_t window_bytes);

// From rank 0 to rank 1: what send and recv run.
const Table& transfer_table();

}  // namespace ring::detail
