// Every generated source depends on this header.
