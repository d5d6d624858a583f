// Lets processes that have no launcher meet, through a directory that they all see.
#pragma once

#include <string>
#include <vector>

#include "ring_process.h"

namespace ring::detail {

// Every rank's note, in rank order. Files left by earlier runs do no harm. `attempt` counts this
// process's earlier meetings. Throws Unavailable if a rank doesn't come in time.
std::vector<std::string> meet(const std::string& directory, Place place, int attempt,
                              const std::string& note);

}  // namespace ring::detail
