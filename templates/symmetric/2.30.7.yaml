version: 1
extends: symmetric@2.30.3

vars:
  gridDependencySync: true
