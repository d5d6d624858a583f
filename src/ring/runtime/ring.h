// Collective communication between processes. This is the library's only public header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

// CUDA's own types, so that this header needs none of CUDA's.
struct CUstream_st;
struct __half;
struct __nv_bfloat16;

namespace ring {

enum class Type { i32, i64, f16, bf16, f32, f64 };
enum class Reduction { sum, prod, min, max };
enum class Algorithm { automatic, chain, ring };

// The bits of a 16-bit float, for programs built without CUDA.
struct Half {
  uint16_t bits;
};
struct BFloat16 {
  uint16_t bits;
};

// How calls run. All ranks must use the same values, apart from `threads` and `stream`.
struct Options {
  Algorithm algorithm = Algorithm::automatic;  // of all_reduce
  int blocks = 32;                             // each works on a slice of its own
  int threads = 512;                           // in a block
  size_t chunk_bytes = 256 * 1024;             // the most that one put carries
  // Without a stream, a call returns when its result is ready. With one it may return sooner, and
  // Group::synchronize() tells whether it worked.
  std::optional<CUstream_st*> stream;
};

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, Half> || std::is_same_v<T, __half>) {
    return Type::f16;
  } else if constexpr (std::is_same_v<T, BFloat16> || std::is_same_v<T, __nv_bfloat16>) {
    return Type::bf16;
  } else if constexpr (std::is_same_v<T, float>) {
    return Type::f32;
  } else if constexpr (std::is_same_v<T, double>) {
    return Type::f64;
  } else {
    static_assert(
        std::is_integral_v<T> && std::is_signed_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
        "ring's types are i32, i64, f16, bf16, f32 and f64");
    return sizeof(T) == 4 ? Type::i32 : Type::i64;
  }
}

namespace detail {
class Backend;
}

// Some ranks that communicate. Copies are handles to the same group.
//
// Buffers are host or device memory. Ranks make the calls that they share in the same order, from
// one thread at a time. A bad argument throws std::invalid_argument and sends nothing. A peer that
// is absent, or makes another call, throws std::runtime_error, as every later call then does.
class Group {
 public:
  explicit Group(std::shared_ptr<detail::Backend> backend);  // see init()

  int rank() const;
  int size() const;
  // "ring", "mpi", or "single" for the fallback.
  std::string backend() const;

  // The ranks that gave this color, ordered by key, then rank. A negative key stands for the rank.
  Group split(int color, int key = -1) const;
  // This group, with other options. Groups split from the result inherit them.
  Group with(const Options& options) const;
  // Waits for this process's calls so far, and throws if one failed.
  void synchronize() const;

  // `count` elements in and out. In place: output == input.
  void all_reduce(const void* input, void* output, size_t count, Type type, Reduction op) const;
  // `count` elements in, size() * count out. In place: input == output + rank() * count.
  void all_gather(const void* input, void* output, size_t count, Type type) const;
  // size() * count elements in, `count` out. In place: output == input + rank() * count.
  void reduce_scatter(const void* input, void* output, size_t count, Type type, Reduction op) const;
  // May wait for the matching recv, so two ranks must not both send first.
  void send(const void* input, size_t count, Type type, int destination) const;
  void recv(void* output, size_t count, Type type, int source) const;

  template <class T>
  void all_sum(const T* input, T* output, size_t count) const {
    all_reduce(input, output, count, type_of<T>(), Reduction::sum);
  }
  template <class T>
  void all_prod(const T* input, T* output, size_t count) const {
    all_reduce(input, output, count, type_of<T>(), Reduction::prod);
  }
  template <class T>
  void all_min(const T* input, T* output, size_t count) const {
    all_reduce(input, output, count, type_of<T>(), Reduction::min);
  }
  template <class T>
  void all_max(const T* input, T* output, size_t count) const {
    all_reduce(input, output, count, type_of<T>(), Reduction::max);
  }
  template <class T>
  void all_gather(const T* input, T* output, size_t count) const {
    all_gather(input, output, count, type_of<T>());
  }
  template <class T>
  void sum_scatter(const T* input, T* output, size_t count) const {
    reduce_scatter(input, output, count, type_of<T>(), Reduction::sum);
  }
  template <class T>
  void send(const T* input, size_t count, int destination) const {
    send(input, count, type_of<T>(), destination);
  }
  template <class T>
  void recv(T* output, size_t count, int source) const {
    recv(output, count, type_of<T>(), source);
  }

 private:
  std::shared_ptr<detail::Backend> backend_;
  Options options_;
};

// Whether a back end ("any", "ring" or "mpi") was built and, for "ring", has a GPU.
bool is_available(const std::string& backend = "any");

// The group of all ranks. "any" tries "ring", then "mpi". If none starts, a strict call throws and
// a lenient one gives a group of one rank. A back end that started is kept; a failure is not.
Group init(bool strict = false, const std::string& backend = "any");

}  // namespace ring
