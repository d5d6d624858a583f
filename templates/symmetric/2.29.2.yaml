version: 1
extends: symmetric@2.28.7

vars:
  rulesListed: remove

axes:
  algo:
    GinHier_MCRing: {tags: [gin, multicast, store-multicast]}

kernels:
  copies: {coll: AllGather, algo: [LL, LLMC, ST, STMC, GinHier_MCRing]}

names:
  gin: {when: {algo: +gin}, header: "{coll.lower}_gin"}

host:
  gin: {when: {algo: +gin}, needs: GPU-initiated networking}

costs:
  gin: {when: {algo: +gin}, seconds: 8}

outputs:
  rules: {when: {_build: make}}
