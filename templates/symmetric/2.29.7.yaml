version: 1
extends: symmetric@2.29.2

vars:
  lookupByIndex: true

axes:
  algo:
    GinHier_MCRing: remove
    RailRing_LsaSTMC: {tags: [gin, multicast, store-multicast]}
    RailA2A_LsaLD: {tags: [gin]}
    RailA2A_LsaLDMC: {tags: [gin, multicast, multimem, load-multicast]}

kernels:
  copies: {coll: AllGather, algo: [LL, LLMC, ST, STMC, RailRing_LsaSTMC]}
  reductions:
    red: all
    type: all
    _each:
      - {coll: AllReduce, algo: [AGxLL_R, AGxLLMC_R, RSxLD_AGxST, RSxLDMC_AGxSTMC]}
      - {coll: ReduceScatter, algo: [LL, LD, LDMC, RailA2A_LsaLD, RailA2A_LsaLDMC]}

costs:
  gin-fp8: {when: {algo: RailA2A_LsaLD, type: +fp8}, seconds: 6}
