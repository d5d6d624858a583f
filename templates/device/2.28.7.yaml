version: 1
extends: device@2.28.3

vars:
  listType: void*
  requirementsTable: true
