version: 1
extends: device@2.27.3

templates:
  listing: listing.ftl
