# The symmetric kernels of NCCL 2.27.3. Each later release extends the one before it.
version: 1
extends: ../synonyms.yaml

vars:
  prefix: ncclSym
  include: symmetric.h
  table: symmetric_kernels.cc
  argsType: ncclSymDevArgs
  argsName: args
  argsAddress: "&args"
  listType: extern void* const
  # In the packed layout, compiles the stubs without NCCL's headers.
  compact: true

axes:
  coll:
    AllGather: {lower: all_gather}
    AllReduce: {lower: all_reduce, tags: [reduction]}
    ReduceScatter: {lower: reduce_scatter, tags: [reduction]}
  algo:
    # multicast: the host needs NVLink multicast to pick it. multimem: NCCL guards it for that.
    LL: {}
    LLMC: {tags: [multicast]}
    ST: {}
    STMC: {tags: [multicast, store-multicast]}
    AGxLL_R: {}
    AGxLLMC_R: {tags: [multicast, multimem]}
    RSxLD_AGxST: {}
    RSxLDMC_AGxSTMC: {tags: [multicast, multimem, load-multicast]}
    LD: {}
    LDMC: {tags: [multicast, multimem, load-multicast]}
  red:
    sum: {cxx: FuncSum, enum: ncclDevSum}
  type:
    f32: {cxx: float, enum: ncclFloat32}
    f16: {cxx: half, enum: ncclFloat16}
    bf16: {cxx: __nv_bfloat16, enum: ncclBfloat16}
    f8e4m3: {cxx: __nv_fp8_e4m3, enum: ncclFloat8e4m3, tags: [fp8]}
    f8e5m2: {cxx: __nv_fp8_e5m2, enum: ncclFloat8e5m2, tags: [fp8]}

calls: [coll, red, type]

kernels:
  copies: {coll: AllGather, algo: [LL, LLMC, ST, STMC]}
  reductions:
    red: all
    type: all
    _each:
      - {coll: AllReduce, algo: [AGxLL_R, AGxLLMC_R, RSxLD_AGxST, RSxLDMC_AGxSTMC]}
      - {coll: ReduceScatter, algo: [LL, LD, LDMC]}

tags:
  fp8-multicast: {when: {type: +fp8, algo: +load-multicast}}

requires:
  multimem: {when: {algo: +multimem}, cuda: "12.1", arch: 90}
  # NCCL doesn't guard these, but its multimem_st_global stores nothing below sm_90.
  store-multicast: {when: {algo: +store-multicast}, arch: 90, implicit: true}
  bf16: {when: {type: bf16}, cuda: "11.0"}
  fp8: {when: {type: +fp8}, cuda: "11.8", arch: 90}
  fp8-multicast: {when: {_tag: fp8-multicast}, cuda: "12.7", sms: [100a, 120a]}

names:
  default:
    id: "{coll}_{algo}"
    symbol: "{prefix}DevKernel_{id}{_red}{_type}"
    header: "{coll.lower}"
    stem: "{header}{_red}{_type}"
    file: "{stem}.cu"
    depfile: "{header}.cu"
    templateArgs: ""
    gencode: NVCC_GENCODE
    group: sym
  typed:
    when: {coll: +reduction}
    templateArgs: "<{red.cxx}, {type.cxx}>"
  fp8-multicast:
    when: {_tag: fp8-multicast}
    stem: "{header}_{red}_{type}_{algo}"
    gencode: NVCC_GENCODE_LDMC_FP8
    group: sym_fp8_multicast

fallbacks:
  ordinary: {elsewhere: the ordinary kernels of the device catalog}

# From ncclSymPickKernel, and taskAppend's refusal of fp8 reductions.
host:
  windows: {needs: symmetric windows}
  multicast: {when: {algo: +multicast}, arch: 90, cuda: "12.1", needs: NVLink multicast}
  fp8: {when: {type: +fp8}, arch: 90}
  fp8-multicast: {when: {_tag: fp8-multicast}, arch: 100}

# From src/device/Makefile. CMake gives every file the same architectures.
targets:
  makefile:
    when: {_tag: fp8-multicast, _build: make}
    cuda: {"12.7": 100a-real, "12.8": "100a-real, 120a-real"}
  packed: {when: {_tag: fp8-multicast, _layout: packed}, fit: true}
  attached: {when: {_tag: fp8-multicast, _build: cmake, _attached: true}, fit: true}

# Seconds of CPU for sm_90; docs/measurements.md says how they were fitted.
costs:
  default: {seconds: 0.6}
  unrolled: {when: {algo: [RSxLD_AGxST, RSxLDMC_AGxSTMC, LD]}, seconds: 1.0}
  half: {when: {type: [f16, bf16]}, times: 1.25}
  fp8: {when: {type: +fp8}, times: 1.5}

packing:
  timed: true
  unit-seconds: 7
  max-seconds: 240
  unit-megabytes: 371
  megabytes-per-kernel: 3.1
  megabytes-per-second: 1.0
  max-megabytes: 850

templates:
  unit: unit.cu.ftl

outputs:
  table: {file: "{table}", template: table.cc.ftl, compile: true}
  dropped: {file: dropped.cu, template: dropped.cu.ftl, compile: true}
  rules: {file: rules.mk, template: rules.mk.ftl}
