# From the copy of 2.31.2 in meta-pytorch/torchcomms, not from NVIDIA's tag.
version: 1
extends: device@2.30.3

vars:
  hooks: >-
    init.cc:bootstrapAllGather init.cc:ncclNvlsInit enqueue/enqueue.cc:ArgsCheck tuning/tuning.cc:ncclTuningComputeAllTunings
    enqueue/enqueue.cc:ncclMakeSymmetricTaskList enqueue/enqueue.cc:collTaskAppend enqueue/enqueue.cc:p2pTaskAppend
  # The setting under which calls are queued without those last two.
  otherQueue: ncclParamEnqueueRearchEnable

launchers:
  exact: {when: {_naming: exact}, to: {}}

names:
  short: {when: {_naming: short}, launcherSuffix: "{coll}{_type}{_algo}"}
