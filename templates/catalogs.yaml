# The built-in catalogs. Releases whose facts are the same share a file.
symmetric:
  description: NCCL's symmetric-memory kernels, as src/device/symmetric/generate.py writes them
  releases:
    2.27.3: symmetric/2.27.3.yaml
    2.27.5: symmetric/2.27.5.yaml
    2.27.6: symmetric/2.27.5.yaml
    2.27.7: symmetric/2.27.5.yaml
    2.28.3: symmetric/2.28.3.yaml
    2.28.7: symmetric/2.28.7.yaml
    2.28.9: symmetric/2.28.7.yaml
    2.29.2: symmetric/2.29.2.yaml
    2.29.3: symmetric/2.29.2.yaml
    2.29.7: symmetric/2.29.7.yaml
    2.30.3: symmetric/2.30.3.yaml
    2.30.4: symmetric/2.30.3.yaml
    2.30.7: symmetric/2.30.7.yaml
    2.31.2: symmetric/2.31.2.yaml
device:
  description: NCCL's device functions and their launchers, as src/device/generate.py writes them
  releases:
    2.27.3: device/2.27.3.yaml
    2.27.5: device/2.27.3.yaml
    2.27.6: device/2.27.3.yaml
    2.27.7: device/2.27.3.yaml
    2.28.3: device/2.28.3.yaml
    2.28.7: device/2.28.7.yaml
    2.28.9: device/2.28.7.yaml
    2.29.2: device/2.29.2.yaml
    2.29.3: device/2.29.2.yaml
    2.29.7: device/2.29.2.yaml
    2.30.3: device/2.30.3.yaml
    2.30.4: device/2.30.3.yaml
    2.30.7: device/2.30.3.yaml
    2.31.2: device/2.31.2.yaml
ring:
  description: A collective library on NVSHMEM and MPI, as a standalone CMake project
  file: ring/catalog.yaml
generic:
  description: Templates for a catalog of your own to extend; see 'kernelgen init'
  base: true
  file: generic/catalog.yaml
  variables: {prefix: prefix, header: text, types: text, parameters: text}
instantiate:
  description: A base for explicit instantiations of your own templates, with a dispatcher
  base: true
  file: instantiate/catalog.yaml
  variables:
    prefix: prefix
    namespace: namespace
    header: words
    types: words
    round_up: words
    round_down: words
    comment: text
    before: text
    between: text
    after: text
