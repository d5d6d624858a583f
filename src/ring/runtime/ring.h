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
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;

namespace ring {

enum class Type { i32, i64, f16, bf16, f32, f64, i8, u8, i16, u16, u32, u64, f8e4m3, f8e5m2 };
enum class Reduction { sum, prod, min, max };
enum class Algorithm { automatic, chain, ring };

// The bits of a 16-bit or 8-bit float, for programs built without CUDA.
struct Half {
  uint16_t bits;
};
struct BFloat16 {
  uint16_t bits;
};
struct Float8E4M3 {
  uint8_t bits;
};
struct Float8E5M2 {
  uint8_t bits;
};

// How calls run. All ranks must use the same values, apart from `threads` and `stream`.
struct Options {
  Algorithm algorithm = Algorithm::automatic;  // of all_reduce
  int blocks = 32;                             // each works on a slice of its own
  int threads = 512;                           // in a block
  size_t chunk_bytes = 256 * 1024;             // the most that one put carries
  // Without a stream, a call follows the work in CUDA's default stream, runs in Group::stream(),
  // and returns when its result is ready. With one it may return sooner, and Group::synchronize()
  // tells whether it worked.
  std::optional<CUstream_st*> stream;
  // The name of one of the catalog's plans, for every collective call to run. Null lets the library
  // choose by the size of the message.
  const char* schedule = nullptr;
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
  } else if constexpr (std::is_same_v<T, Float8E4M3> || std::is_same_v<T, __nv_fp8_e4m3>) {
    return Type::f8e4m3;
  } else if constexpr (std::is_same_v<T, Float8E5M2> || std::is_same_v<T, __nv_fp8_e5m2>) {
    return Type::f8e5m2;
  } else {
    static_assert(std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                  "ring's types are integers and floats of 8 to 64 bits");
    constexpr bool sign = std::is_signed_v<T>;
    return sizeof(T) == 1   ? (sign ? Type::i8 : Type::u8)
           : sizeof(T) == 2 ? (sign ? Type::i16 : Type::u16)
           : sizeof(T) == 4 ? (sign ? Type::i32 : Type::u32)
                            : (sign ? Type::i64 : Type::u64);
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
  // This group's own stream for communication, which lasts as long as the group. Null without a
  // GPU.
  CUstream_st* stream() const;

  // A symmetric buffer of `count` elements: one that peers write into directly, which saves calls
  // their copies. All ranks call this together, on the group that init() gave; groups split from it
  // can use the buffer too. If one rank's output is in such a buffer, every rank's must be at the
  // same place in it. It is device memory if there is a GPU, and is not initialized.
  template <class T>
  std::shared_ptr<T> allocate(size_t count) const {
    return std::static_pointer_cast<T>(allocate(count, type_of<T>()));
  }
  std::shared_ptr<void> allocate(size_t count, Type type) const;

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
  bool was_split_ = false;
};

// Whether a back end ("any", "ring" or "mpi") was built and, for "ring", has a GPU.
bool is_available(const std::string& backend = "any");

// The group of all ranks. "any" tries "ring", then "mpi". If none starts, it throws, except that
// a lenient call in a job of one rank gives a group of that rank. A back end that started is kept;
// a failure is not.
Group init(bool strict = false, const std::string& backend = "any");

}  // namespace ring
