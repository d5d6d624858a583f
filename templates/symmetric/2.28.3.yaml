version: 1
extends: symmetric@2.27.5

vars:
  prefix: ncclSymk
  include: sym_kernels.h
  table: sym_kernels_host.cc
  argsType: ncclSymkDevWorkArgs4K
  argsName: args4K
  argsAddress: "&args4K.args"
  rulesListed: true

requires:
  baseline: {arch: 60}

templates:
  listing: listing.ftl
