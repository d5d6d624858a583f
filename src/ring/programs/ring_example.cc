// Run it with: mpirun -n 4 ./ring_example
#include <cstdio>
#include <exception>
#include <vector>

#include "ring.h"

int main() try {
  const ring::Group world = ring::init();

  // Buffers may as well be device memory.
  std::vector<float> values(1000, static_cast<float>(world.rank() + 1));
  world.all_sum(values.data(), values.data(), values.size());
  std::printf("rank %d of %d on %s: the sum is %g\n", world.rank(), world.size(),
              world.backend().c_str(), values[0]);

  if (world.size() > 1) {
    const ring::Group half = world.split(world.rank() % 2);
    float mine = static_cast<float>(world.rank()), largest = 0;
    half.all_max(&mine, &largest, 1);
    std::printf("rank %d: the last rank of its parity is %g\n", world.rank(), largest);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
