// A device source that is not generated.
