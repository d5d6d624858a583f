version: 1
extends: device@2.28.7

vars:
  scalarForEachSource: false

axes:
  coll:
    AllGatherV: {lower: all_gather_v, tags: [copy]}

kernels:
  copies:
    - {coll: AllGather, algo: [RING, COLLNET_DIRECT, NVLS, PAT], proto: all}
    - {coll: [Broadcast, AllGatherV], algo: RING, proto: all}

answers:
  # Grouped Broadcasts run as AllGatherV, which no log mentions.
  grouped-broadcast: {when: {coll: AllGatherV}, to: {coll: Broadcast}}

outputs:
  rules: {when: {_build: make}}
