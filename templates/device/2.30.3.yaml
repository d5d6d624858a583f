version: 1
extends: device@2.29.2

vars:
  windowsTable: true
