#include "ring_rendezvous.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "ring_backend.h"

namespace ring::detail {
namespace {

namespace fs = std::filesystem;

std::string read(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

// By a rename, so that nobody reads half of it.
void write(const fs::path& path, const std::string& text) {
  const fs::path draft = path.string() + ".draft";
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (!file || std::rename(draft.c_str(), path.c_str()) != 0) {
    throw Unavailable("can't write " + path.string() +
                      " (RING_RENDEZVOUS): " + std::strerror(errno));
  }
}

}  // namespace

// A rank posts its note under a random token, then a digest of all the posts that it sees. A digest
// equal to mine covers my token, so it is from this run, and so is its writer's post.
std::vector<std::string> meet(const std::string& directory, Place place, int attempt,
                              const std::string& note) {
  const auto file = [&](const char* kind, int rank) {
    return fs::path(directory) /
           ("ring-v1-" + std::to_string(attempt) + "-" + kind + "-" + std::to_string(rank));
  };
  std::error_code reported_by_write;
  fs::create_directories(directory, reported_by_write);
  std::random_device random;
  write(file("post", place.rank),
        std::to_string(random()) + "-" + std::to_string(random()) + "\n" + note);

  const auto deadline = std::chrono::steady_clock::now() + timeout();
  for (std::string posted;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    std::vector<std::string> notes;
    uint64_t hash = 0;
    for (int rank = 0; rank < place.size; ++rank) {
      const std::string post = read(file("post", rank));
      for (char byte : post) hash = fingerprint({hash, uint64_t(byte)});
      notes.push_back(post.substr(post.find('\n') + 1));
    }
    const std::string digest = std::to_string(hash) + " of " + std::to_string(place.size);
    if (digest != posted) write(file("seen", place.rank), posted = digest);
    int absent = 0;
    while (absent < place.size && read(file("seen", absent)) == digest) ++absent;
    if (absent == place.size) return notes;
    if (std::chrono::steady_clock::now() > deadline) {
      throw Unavailable(timed_out("rank " + std::to_string(absent) + " of " +
                                  std::to_string(place.size) + " to come to " + directory));
    }
  }
}

}  // namespace ring::detail
